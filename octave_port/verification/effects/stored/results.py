"""The result for one array or value, before it is a `Finding` with a name and locations."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from octave_port.values.formatting import choose_digit_count, format_number
from octave_port.values.model import Array
from octave_port.verification.effects.findings import Status
from octave_port.verification.effects.judge import Judge


class Result(NamedTuple):
    """Each field is that of a `Finding`."""

    status: Status
    message: str = ""
    relative_error: float = 0.0
    cause: str | None = None


def merge_results(results: Sequence[Result]) -> Result:
    """Return the first of the most severe `results`, with the largest error of all."""
    worst = max(results, key=lambda result: result.status)
    return worst._replace(relative_error=max(result.relative_error for result in results))


def judge_array(
    judge: Judge,
    key: str,
    expected: Array,
    actual: Array,
    name_entry: Callable[[tuple[int, ...]], str],
    resolution: Array | float = 0.0,
) -> Result:
    """Return the result of two arrays of one shape. It names the first entry that differs."""
    if not expected.size:
        return Result(Status.IDENTICAL)
    statuses, reason, relative_error = judge.judge_entries(key, expected, actual, resolution)
    status = Status(statuses.max())
    count = np.count_nonzero(statuses == status)
    if status is Status.NOT_COMPARED:
        scope = f" in {count} of {expected.size} entries" if count < expected.size else ""
        return Result(status, f"{reason}{scope}", relative_error)
    if status is not Status.DIFFERS:
        return Result(status, "", relative_error)
    first = int((statuses == status).ravel("F").argmax())
    index = tuple(map(int, np.unravel_index(first, expected.shape, order="F")))
    entries = expected[index].item(), actual[index].item()
    expected_text, actual_text = (format_number(x, choose_digit_count(*entries)) for x in entries)
    message = f"{name_entry(index)} is {expected_text} in Octave and {actual_text} in the port"
    if expected.size > 1:
        message += f" ({count} of {expected.size} entries {'differ' if count > 1 else 'differs'})"
    return Result(status, message, relative_error)
