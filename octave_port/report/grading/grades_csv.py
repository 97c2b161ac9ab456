"""Format and write `grades.csv`. An edited copy is backed up before it is replaced."""

import csv
import hashlib
import io
from pathlib import Path

from octave_port.files import write_atomic, write_numbered
from octave_port.grading.class_statistics import ClassStatistics


def format_grades_csv(statistics: ClassStatistics) -> bytes:
    """Return a sheet with one row per submission, in which a score that is not final is blank."""
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerow(["id", "score", "max_score", "to_review", *statistics.function_names])
    for submission in statistics.submissions:
        function_scores = [
            "" if function.status == "review" else _format_score(function.score)
            for function in submission.functions.values()
        ]
        writer.writerow(
            [
                _escape_formula(submission.id),
                "" if submission.needs_review else _format_score(submission.score),
                _format_score(submission.max_score),
                " ".join(submission.names_to_review),
                *function_scores,
            ]
        )
    text = buffer.getvalue()
    # Excel reads a file as UTF-8 only after a byte-order mark, which ASCII does not need.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def write_with_backup(path: Path, content: bytes, digest_path: Path) -> Path | None:
    """Replace the file at `path`, and return the path of its backup if it had been edited.

    CSV has no comment to hold a checksum, so the digest of `content` is saved at `digest_path`.
    """
    previous_content = path.read_bytes() if path.exists() else content
    previous_digest = hashlib.sha256(previous_content).digest()
    backup_path = None
    if previous_content != content and not (
        digest_path.exists() and previous_digest in digest_path.read_bytes()
    ):
        backup_path = write_numbered(
            path.with_stem(f"{path.stem}-edited"), previous_content, permissions_from=path
        )
    digest = hashlib.sha256(content).digest()
    # Both digests are valid during the replacement, so that an interruption is not seen as an edit.
    write_atomic(digest_path, previous_digest + digest)
    write_atomic(path, content)
    write_atomic(digest_path, digest)
    return backup_path


def _format_score(score: float) -> str:
    return f"{score:.10g}"


def _escape_formula(cell: str) -> str:
    """Return `cell`, with a leading apostrophe if a spreadsheet would evaluate it as a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
