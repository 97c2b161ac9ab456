"""The results of `translate`, as text and as JSON."""

import json
import shlex
from collections import Counter
from pathlib import Path
from typing import Any, get_args

from octave_port.report.verdict_json import serialize_verdict
from octave_port.report.verdict_text import format_check_settings, format_failure
from octave_port.translate.results import TranslationResult, TranslationStatus

JSON_FORMAT = 1


def format_translation_text(
    results: list[TranslationResult], source: Path, output_directory: Path
) -> str:
    """Return the table of `results`, followed by the failures, the notes and the totals.

    `source` is the file or directory that was translated.
    """
    source_directory = source if source.is_dir() else source.parent
    status_order = get_args(TranslationStatus)
    results = sorted(results, key=lambda result: status_order.index(result.status))
    failures = [
        format_failure(result.verdict)
        for result in results
        if result.verdict is not None and result.verdict.counterexample
    ]
    sections = [
        _format_table(results, source_directory),
        *failures,
        "\n".join(line for result in results for line in _format_notes(result)),
        _format_inputs_hint(results, source_directory, output_directory),
        _format_totals(results, output_directory),
    ]
    return "\n\n".join(filter(None, sections))


def format_incomplete_reason(results: list[TranslationResult], source: Path) -> str:
    """Return why the translation of `source` exits 2."""
    failures = [result for result in results if result.status not in ("verified", "out of scope")]
    if not failures:
        return f"there is no numeric function to translate in {source}"
    if source.is_dir():
        return f"{len(failures)} of the functions could not be translated or checked"
    return f"{failures[0].status}: {failures[0].detail}"


def format_translation_json(results: list[TranslationResult]) -> str:
    """Return the document that `translate --json` prints."""
    document = {"format": JSON_FORMAT, "functions": list(map(_serialize_result, results))}
    return json.dumps(document, indent=2, allow_nan=False)


def _format_table(results: list[TranslationResult], source_directory: Path) -> str:
    rows = [("File", "Result", "")]
    rows += [
        (str(result.source.relative_to(source_directory)), result.status, result.detail)
        for result in results
    ]
    path_width, status_width = (max(len(row[column]) for row in rows) for column in (0, 1))
    return "\n".join(
        f"{path:{path_width}}  {status:{status_width}}  {detail}".rstrip()
        for path, status, detail in rows
    )


def _format_notes(result: TranslationResult) -> list[str]:
    notes = result.notes
    if result.verdict is not None and not result.verdict.counterexample:
        notes = [*format_check_settings(result.verdict), *notes]
    lines = [f"{result.source}: {note}" for note in notes]
    if result.is_user_modified:
        lines.append(f"Kept {result.port}, which you have changed, and checked it as it is.")
    if result.unreached_lines and result.port:
        lines.append(f"No case reached these lines of {result.port}, so they are not verified:")
        lines += [
            f"  {line_number}: {code}" for line_number, code in result.unreached_lines.items()
        ]
    return lines


def _format_inputs_hint(
    results: list[TranslationResult], source_directory: Path, output_directory: Path
) -> str:
    """Return an example command for the first of `results` that needs `--inputs`, or ""."""
    for result in results:
        if result.status == "needs inputs":
            port_directory = output_directory / result.source.parent.relative_to(source_directory)
            argv = ["octave-port", "translate", str(result.source), "--out", str(port_directory)]
            return (
                "Say what each function that needs inputs takes, in its own argument names:\n"
                f"  {shlex.join(argv)} --inputs 'X[m,n], y[m,1], alpha in 0..1'"
            )
    return ""


def _format_totals(results: list[TranslationResult], output_directory: Path) -> str:
    status_counts = Counter(result.status for result in results)
    totals = ", ".join(f"{count} {status}" for status, count in status_counts.items()) + "."
    if any(result.inputs for result in results):
        totals += f" The Python is in {output_directory}; run pytest there to check it again."
    return totals


def _serialize_result(result: TranslationResult) -> dict[str, Any]:
    verdict = {"verdict": None} if result.verdict is None else serialize_verdict(result.verdict)
    return verdict | {
        "name": result.source.stem,
        "status": result.status,
        "detail": result.detail,
        "source": str(result.source),
        "port": result.port and str(result.port),
        "inputs": result.inputs,
        "kept": result.is_user_modified,
        "unreached_lines": list(result.unreached_lines),
        "notes": result.notes,
    }
