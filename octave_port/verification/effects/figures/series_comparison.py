"""Judge one series of the port against one of the reference."""

from typing import NamedTuple

import numpy as np

from octave_port.execution.drivers.figures.scene import Flag
from octave_port.execution.drivers.figures.series import Kind
from octave_port.values.model import Array
from octave_port.verification.effects.figures.alignment import Alignment
from octave_port.verification.effects.figures.conversions import list_alignments
from octave_port.verification.effects.figures.histograms import is_histogram_of_samples
from octave_port.verification.effects.figures.items import Item
from octave_port.verification.effects.findings import Status
from octave_port.verification.effects.judge import Judge

# Kinds that are drawn alike, and so need no note.
_SIMILAR_KINDS = (
    {Kind.LINE, Kind.SCATTER, Kind.FUNCTION, Kind.HORIZONTAL_LINE, Kind.VERTICAL_LINE},
    {Kind.BAR, Kind.HISTOGRAM},
    {Kind.AREA, Kind.POLYGON},
)


class SeriesResult(NamedTuple):
    # IDENTICAL, AGREES, DIFFERS, or NOT_COMPARED if that is so of any entry.
    status: Status
    message: str = ""
    note: str = ""
    relative_error: float = 0.0
    # For a difference: the coordinate, its two arrays, and where they differ if their shapes agree.
    difference: tuple[str, Array, Array, Array | None] | None = None
    # Whether any entry of its ordinate agrees, even if `status` is NOT_COMPARED.
    is_partly_compared: bool = False


def compare_series(expected: Item, actual: Item, judge: Judge) -> SeriesResult:
    """Return the best result of any alignment. For a difference, that of the most direct one."""
    if expected.series.implicit & {"bins", "edges"} and "samples" not in actual.series.data:
        with np.errstate(all="ignore"):
            if is_histogram_of_samples(expected.series, actual.series):
                return SeriesResult(Status.AGREES, is_partly_compared=True)
        return SeriesResult(Status.DIFFERS, "the port's bars do not count the same samples")
    is_flipped = Flag.REVERSED_Y in expected.axes.flags ^ actual.axes.flags
    results = []
    with np.errstate(all="ignore"):
        for alignment in list_alignments(expected.series, actual.series, is_flipped):
            results.append(_judge_alignment(expected, alignment, judge))
            if results[-1].status <= Status.AGREES:
                break
    result = min(results, key=lambda result: result.status)
    if not is_drawn_alike(expected, actual):
        return result._replace(note=f"its kind in the port is {actual.series.kind}")
    return result


def is_drawn_alike(first: Item, second: Item) -> bool:
    kinds = {first.series.kind, second.series.kind}
    return len(kinds) == 1 or any(kinds <= group for group in _SIMILAR_KINDS)


def _judge_alignment(expected: Item, alignment: Alignment, judge: Judge) -> SeriesResult:
    data = expected.series.data
    result = SeriesResult(Status.IDENTICAL, note=alignment.note)
    for name, actual in alignment.arrays.items():
        if actual.shape != data[name].shape:
            if reason := judge.describe_instability(f"{expected.key}:{name}"):
                return SeriesResult(Status.NOT_COMPARED, reason)
            return SeriesResult(Status.DIFFERS, difference=(name, data[name], actual, None))
    is_partly_compared = None
    for name, actual in alignment.arrays.items():
        resolution = alignment.resolutions.get(name, 0.0)
        judgement = judge.judge_entries(f"{expected.key}:{name}", data[name], actual, resolution)
        statuses = judgement.statuses.reshape(actual.shape)
        status = Status(statuses.max(initial=0))
        error = max(result.relative_error, 0.0 if np.any(resolution) else judgement.relative_error)
        if status is Status.DIFFERS:
            difference = name, data[name], actual, statuses == Status.DIFFERS
            return SeriesResult(status, "", "", judgement.relative_error, difference)
        if is_partly_compared is None:
            is_partly_compared = bool((statuses <= Status.AGREES).any())
        if status is Status.NOT_COMPARED and not result.message:
            count = int((statuses == status).sum())
            message = f"in {count} of the {actual.size} entries of {name}, {judgement.reason}"
            result = result._replace(message=message)
        result = result._replace(status=max(result.status, status), relative_error=error)
    return result._replace(is_partly_compared=bool(is_partly_compared))
