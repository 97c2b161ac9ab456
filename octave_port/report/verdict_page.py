"""The page that `verify --html` writes.

`validate_page_path` runs before Octave starts, so the modules that need NumPy are imported lazily.
"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from octave_port.files import write_numbered
from octave_port.outputs import CHECKSUM_PREFIX, OutputFile

if TYPE_CHECKING:
    from octave_port.verification.verdict import Summary, Verdict

_CSS_CLASSES = {"identical": "good", "equal": "good", "differs": "bad", "unchecked": "open"}
# Every page of format 1 has this element, and no checksum.
_FORMAT_1_SIGNATURE = b"<title>octave-port verify</title>"


def validate_page_path(path: Path) -> None:
    """Raise `InputError` or `OSError` if a page cannot replace the file at `path`."""
    _create_output(path).validate()


def write_verdict_page(path: Path, summary: "Summary") -> None:
    """Write `summary` to `path`. A format 1 page there may have been edited, so it is backed up."""
    if path.is_file() and _is_format_1_page(previous_content := path.read_bytes()):
        backup_path = write_numbered(
            path.with_stem(f"{path.stem}-previous"), previous_content, permissions_from=path
        )
        print(
            f"octave-port: {path} may have been edited; that copy is now {backup_path}",
            file=sys.stderr,
        )
    _create_output(path).write(_render_summary(summary))


def _render_summary(summary: "Summary") -> bytes:
    from octave_port.report import verdict_text
    from octave_port.report.effects_page import describe_run
    from octave_port.report.pages import render_page

    return render_page(
        "verdicts.html",
        heading=verdict_text.format_summary_heading(summary),
        column_titles=verdict_text.COLUMN_TITLES,
        rows=[
            (verdict_text.format_table_row(verdict), _CSS_CLASSES[verdict.verdict])
            for verdict in summary.verdicts
        ],
        failures=[_describe_failure(verdict) for verdict in summary.verdicts if not verdict.passed],
        runs=[describe_run(verdict) for verdict in summary.verdicts if verdict.effects],
        notes=verdict_text.format_notes(summary),
    )


def _describe_failure(verdict: "Verdict") -> dict[str, object]:
    """Return the template's values for the section of a `verdict` that did not pass."""
    from octave_port.report import verdict_text
    from octave_port.report.counterexample import format_output_rows
    from octave_port.report.divergence import format_divergence
    from octave_port.report.effects import format_differences

    counterexample, effects = None, verdict.effects
    if verdict.counterexample:
        counterexample = {
            "arguments": verdict_text.format_arguments(verdict),
            "output_titles": verdict_text.get_output_titles(verdict),
            "output_rows": format_output_rows(verdict),
        }
    return {
        "heading": verdict_text.format_failure_heading(verdict),
        "counterexample": counterexample,
        "divergence": verdict.divergence and format_divergence(verdict.divergence),
        "differences": format_differences(effects) if effects and verdict.differing else [],
        "cause": None if effects else verdict.cause,
        "reason": verdict.reason,
        "options": verdict_text.format_check_settings(verdict),
        "command": verdict.command if verdict.differing else None,
    }


def _create_output(path: Path) -> OutputFile:
    return OutputFile(path, "html", accepts_format_1=_is_format_1_page)


def _is_format_1_page(content: bytes) -> bool:
    return _FORMAT_1_SIGNATURE in content and CHECKSUM_PREFIX not in content
