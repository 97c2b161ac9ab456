"""Compare the files that two runs wrote, by name and then by value."""

from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath

import numpy as np

from octave_port.execution.effects.model import Effects, WrittenFile
from octave_port.values.conversion import Language
from octave_port.values.formatting import escape_text, format_shape
from octave_port.values.model import Array, Value
from octave_port.values.traversal import IndexStep
from octave_port.verification.effects.findings import EffectKind, Finding, Status
from octave_port.verification.effects.judge import Judge, Leaves
from octave_port.verification.effects.stored.binary_files import (
    Signal,
    read_mat_variables,
    read_signal,
)
from octave_port.verification.effects.stored.mat_limits import MatLimitError
from octave_port.verification.effects.stored.named_values import (
    judge_leaves,
    list_value_leaves,
    pair_leaves,
)
from octave_port.verification.effects.stored.results import Result, judge_array, merge_results
from octave_port.verification.effects.stored.tables import (
    Table,
    compare_tables,
    list_table_leaves,
    parse_table,
)

# About a million numbers, which take 10 s and 300 MB to read.
MAX_TABLE_BYTES = 2**24

# A figure is compared by its data, so neither side needs to save it.
_FIGURE_SUFFIXES = frozenset({".eps", ".fig", ".ofig", ".pdf", ".ps", ".svg"})
_RASTER_SUFFIXES = frozenset({".gif", ".jpeg", ".jpg", ".png", ".tif", ".tiff"})
_NUMPY_SUFFIXES = (".npy", ".npz")


def list_leaves(effects: Effects) -> Leaves:
    leaves: dict[str, Array] = {}
    for name, file in effects.files.items():
        leaves.update(_generate_file_leaves(f"file:{name}", file))
    return leaves


def _generate_file_leaves(key: str, file: WrittenFile) -> Iterator[tuple[str, Array]]:
    yield key, np.ones(1)  # another run may not write it
    if file.variables is not None:
        yield from list_value_leaves(f"{key}:variable:", file.variables)
    if file.content is not None:
        if table := _read_table(file, "octave", file.variables is not None):
            yield from list_table_leaves(key, table)
        elif file.variables is None and (signal := read_signal(file.content)):
            yield f"{key}:signal", signal.values


def compare_files(expected: Effects, actual: Effects, judge: Judge) -> list[Finding]:
    """Return a finding for each file of the reference, and a note for each extra file."""
    findings = []
    unpaired = dict(actual.files)
    for name, file in expected.files.items():
        other = unpaired.pop(name, None)
        if other is None and file.variables is not None and f"{name}.mat" not in expected.files:
            other = unpaired.pop(f"{name}.mat", None)  # as MATLAB's `save` names it
        if PurePosixPath(name).suffix.lower() in _FIGURE_SUFFIXES:
            continue
        if other is None:
            result = _report_absent_file(name, file, actual.files, judge)
        else:
            result = _compare_contents(f"file:{name}", file, other, actual.outcome.language, judge)
        locations = file.location, other.location if other else None
        findings.append(
            Finding(
                EffectKind.FILE,
                result.status,
                _name_file(name),
                1,
                *locations,
                result.message,
                result.relative_error,
                result.cause,
            )
        )
    for name, file in unpaired.items():
        if not (
            actual.axes
            and PurePosixPath(name).suffix.lower() in _FIGURE_SUFFIXES | _RASTER_SUFFIXES
        ):
            message = "only the port writes it"
            findings.append(
                Finding(
                    EffectKind.FILE, Status.NOTE, _name_file(name), 1, None, file.location, message
                )
            )
    return findings


def _name_file(name: str) -> str:
    return f"the file {escape_text(name)}"


def _report_absent_file(
    name: str, file: WrittenFile, actual_files: Mapping[str, WrittenFile], judge: Judge
) -> Result:
    if reason := judge.describe_instability(f"file:{name}"):
        return Result(Status.NOT_COMPARED, reason)
    stem = name.removesuffix(PurePosixPath(name).suffix)
    others = (base + suffix for base in (stem, name) for suffix in _NUMPY_SUFFIXES)
    cause = None
    if file.variables is not None and (
        other := next((n for n in others if n in actual_files), None)
    ):
        cause = f"It writes {escape_text(other)} in its place. scipy.io.savemat writes a MAT file."
    return Result(Status.DIFFERS, "the port does not write it", cause=cause)


def _read_table(file: WrittenFile, language: Language, drops_comments: bool) -> Table | None:
    """Return the numbers of `file`, or None if it is binary or past MAX_TABLE_BYTES."""
    content = file.content
    if content is None or len(content) > MAX_TABLE_BYTES or b"\0" in content:
        return None
    text = content.decode("utf-8-sig", errors="replace")
    if not "".join(text.split()).isprintable():
        return None
    return parse_table(text, is_python=language == "python", drops_comments=drops_comments)


def _compare_contents(
    key: str, expected: WrittenFile, actual: WrittenFile, language: Language, judge: Judge
) -> Result:
    if expected.variables is not None:
        if actual.variables is not None:
            return _compare_saved_variables(
                key, expected.variables, actual.variables, language, judge
            )
        try:
            variables = read_mat_variables(actual.content) if actual.content else None
        except MatLimitError as error:
            return Result(Status.NOT_COMPARED, f"the port's {error}")
        if variables is not None:
            return _compare_saved_variables(key, expected.variables, variables, "python", judge)
    if expected.content is None or actual.content is None:
        return Result(Status.NOT_COMPARED, "it is past the size limit")
    if expected.content == actual.content:
        return Result(Status.IDENTICAL)
    if any(len(c) > MAX_TABLE_BYTES and b"\0" not in c for c in (expected.content, actual.content)):
        return Result(Status.NOT_COMPARED, f"its text is past the limit of {MAX_TABLE_BYTES} bytes")
    is_saved = expected.variables is not None
    table = _read_table(expected, "octave", is_saved)
    actual_table = _read_table(actual, language, is_saved) if table else None
    if table and actual_table:
        if table.body.values.size or table.header.values.size or actual_table.body.values.size:
            return compare_tables(key, table, actual_table, judge)
        if expected.content.split() == actual.content.split():
            return Result(Status.AGREES)
    elif is_saved:
        return Result(
            Status.DIFFERS, "the port's is not a MAT file", cause="scipy.io.savemat writes one."
        )
    elif table and table.body.values.size:
        return Result(Status.DIFFERS, "it is text in Octave and binary in the port")
    elif actual.content and (signal := read_signal(expected.content)):
        if other := read_signal(actual.content):
            return _compare_signals(f"{key}:signal", signal, other, judge)
        return Result(
            Status.DIFFERS, f"the port's has more {signal.entry_name}s, or another format"
        )
    if not actual.content:
        return Result(Status.DIFFERS, "the port's is empty")
    subject = (
        "its text differs, and has no numbers"
        if table
        else "its bytes differ, in a format that is not read"
    )
    return Result(Status.NOT_COMPARED, subject)


def _compare_saved_variables(
    key: str,
    expected: Mapping[str, Value],
    actual: Mapping[str, Value],
    language: Language,
    judge: Judge,
) -> Result:
    prefix = f"{key}:variable:"
    values = {name: (value, actual[name]) for name, value in expected.items() if name in actual}
    results = [
        judge_leaves(prefix, pairs, language, judge)
        for pairs in pair_leaves(values, language, None).values()
    ]
    if absent_names := [name for name in expected if name not in actual]:
        results.append(
            Result(Status.DIFFERS, f"the port does not save {', '.join(absent_names)} in it")
        )
    if extra_names := [escape_text(name) for name in actual if name not in expected]:
        results.append(Result(Status.NOTE, f"only the port saves {', '.join(extra_names)} in it"))
    return merge_results(results or [Result(Status.IDENTICAL)])


def _compare_signals(key: str, expected: Signal, actual: Signal, judge: Judge) -> Result:
    if expected.sample_rate != actual.sample_rate:
        rates = f"{expected.sample_rate} in Octave and {actual.sample_rate} in the port"
        return Result(Status.DIFFERS, f"its sample rate is {rates}")
    if expected.values.shape != actual.values.shape:
        shapes = [format_shape(signal.values.shape) for signal in (expected, actual)]
        reason = judge.describe_instability(key)
        message = f"it is {shapes[0]} in Octave and {shapes[1]} in the port"
        return Result(Status.NOT_COMPARED if reason else Status.DIFFERS, reason or message)
    return judge_array(
        judge,
        key,
        expected.values,
        actual.values,
        lambda index: f"{expected.entry_name} {IndexStep(index)}",
        max(expected.resolution, actual.resolution),
    )
