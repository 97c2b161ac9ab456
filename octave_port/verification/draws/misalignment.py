"""Tell draws that cannot be aligned from a fault of the port that also changes its draws."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from octave_port.execution.drivers.draws.log import LEADING_SAMPLE_COUNT
from octave_port.execution.drivers.python_driver import normalize_name
from octave_port.execution.effects.draws.model import Draw
from octave_port.values.model import Value
from octave_port.verification.draws.sequences import (
    SCALAR_UNIFORM,
    Signature,
    StreamMatch,
    count_calls,
    count_values,
    get_signature,
    is_difference_in_counts,
    is_difference_in_size,
    is_drawn_unconditionally,
    is_loop_split,
    is_rearranged,
    match_stream,
)

_SHARED_STREAMS = ("uniform", "normal", "permutation")
_OTHER_GROUPING = "Draw arrays of the same shapes, in the same order"
_OTHER_METHOD = "Draw by the same method"
_OTHER_SEEDING = "Repeat a seed at the same points"


class Misalignment(NamedTuple):
    reason: str
    # The effects of the reference's script before this line do not depend on unmatched calls.
    script_line: int


def find_draw_misalignment(
    expected: Sequence[Draw],
    actual: Sequence[Draw],
    expected_values: Mapping[str, Value],
    actual_values: Mapping[str, Value],
) -> Misalignment | None:
    """Return why a faithful port could differ from the reference, or None if it could not.

    The mappings have each side's final variables or outputs, by name.
    """
    expected_values, actual_values = (
        {normalize_name(name): value for name, value in values.items()}
        for values in (expected_values, actual_values)
    )
    matches = [
        match_stream(*([d for d in draws if d.stream == name] for draws in (expected, actual)))
        for name in _SHARED_STREAMS
    ]
    found = list(_list_unshared_calls(expected, actual, matches))
    if not _is_distribution_swapped(expected, actual):
        found += _list_unmatched_calls(expected, actual, matches)
    for left, right in chain.from_iterable(match.pairs for match in matches):
        found += _list_reordered_calls(left, right)
        found += _list_rearranged_values(left, right, expected_values, actual_values)
    first = min(found, key=lambda misalignment: misalignment.script_line, default=None)
    line_counts = Counter(site.script_line for draw in expected for site in draw.locations if site)
    # In a loop, earlier lines run again after the call.
    if first and any(line_counts[item.script_line] > 1 for item in found):
        return first._replace(script_line=0)
    return first


def _list_unshared_calls(
    expected: Sequence[Draw], actual: Sequence[Draw], matches: Sequence[StreamMatch]
) -> Iterator[Misalignment]:
    """Yield the calls whose values the other side cannot receive."""
    unshared = next((draw for draw in actual if draw.stream == "unshared"), None)
    for draw in expected:
        if draw.stream == "unshared":
            advice = f"The numbers of {draw.function_name} are not shared with Python"
            yield _build_misalignment(draw, unshared, advice)
    for match in matches:
        if unshared and match.expected_remainder:
            yield _build_misalignment(match.expected_remainder[0], unshared, _OTHER_METHOD)
        for left, right in match.pairs:
            if right.is_indirect:
                yield _build_misalignment(left, right, _OTHER_METHOD)


def _is_distribution_swapped(expected: Sequence[Draw], actual: Sequence[Draw]) -> bool:
    """Return whether the calls differ only in being uniform for normal or the reverse: a fault."""

    def merge_distributions(draws: Sequence[Draw]) -> Counter[Signature]:
        counts: Counter[Signature] = Counter()
        for (distribution, shape), count in count_calls(draws).items():
            counts["uniform" if distribution == "normal" else distribution, shape] += count
        return counts

    return (
        count_calls(expected) != count_calls(actual)
        and merge_distributions(expected) == merge_distributions(actual)
        and not any(draw.is_indirect for draw in actual)
    )


def _list_unmatched_calls(
    expected: Sequence[Draw], actual: Sequence[Draw], matches: Sequence[StreamMatch]
) -> Iterator[Misalignment]:
    """Yield the first calls that have no counterpart, unless a fault explains that.

    Calls that only one side makes, after all that it shares with the other, shift no values.
    """
    if is_drawn_unconditionally(expected, actual):
        calls = _merge_scalar_calls(expected), _merge_scalar_calls(actual)
        yield _build_misalignment(*calls, "Draw under the same conditions")
    expected_extras: list[Draw] = []
    actual_extras: list[Draw] = []
    for match in matches:
        if not (match.expected_remainder and match.actual_remainder):
            expected_extras += match.expected_remainder[:1]
            actual_extras += match.actual_remainder[:1]
        elif not (is_difference_in_counts(match) or is_difference_in_size(match)):
            left, right = match.expected_remainder[0], match.actual_remainder[0]
            advice = _OTHER_GROUPING if left.distribution == right.distribution else _OTHER_METHOD
            is_seed = "seed" in (left.distribution, right.distribution)
            yield _build_misalignment(left, right, _OTHER_SEEDING if is_seed else advice)
    if actual_extras and count_calls(expected).keys() != count_calls(actual).keys():
        for draw in expected_extras:
            yield _build_misalignment(draw, actual_extras[0], _OTHER_METHOD)


def _list_reordered_calls(left: Draw, right: Draw) -> Iterator[Misalignment]:
    """Yield the calls of two matched entries whose statements show that they do not correspond."""
    if get_signature(left) != get_signature(right):
        return
    if is_loop_split(left, right):
        yield _build_misalignment(left, right, "Draw in the same loops")
    common_names = set(chain(*left.targets)).intersection(chain(*right.targets))
    leading_targets = zip(left.targets[:LEADING_SAMPLE_COUNT], right.targets, strict=False)
    for index, (expected_names, actual_names) in enumerate(leading_targets):
        is_other = expected_names and actual_names and set(expected_names).isdisjoint(actual_names)
        if is_other and not common_names.isdisjoint(expected_names + actual_names):
            calls = _select_call(left, index), _select_call(right, index)
            yield _build_misalignment(*calls, "Draw the variables in the same order")


def _list_rearranged_values(
    left: Draw,
    right: Draw,
    expected_values: Mapping[str, Value],
    actual_values: Mapping[str, Value],
) -> Iterator[Misalignment]:
    """Yield two matched entries if they give a variable the same values in another arrangement.

    The logs do not show that a square array is transposed, or that a vector is reshaped by rows.
    """
    names = set(chain(*left.targets)) & expected_values.keys() & actual_values.keys()
    if any(is_rearranged(expected_values[name], actual_values[name]) for name in names):
        advice = "Transpose and reshape the values as the reference does"
        yield _build_misalignment(left, right, advice)


def _merge_scalar_calls(draws: Sequence[Draw]) -> Draw:
    """Return one entry for all calls in `draws` for one uniform value."""
    first = next(draw for draw in draws if get_signature(draw) == SCALAR_UNIFORM)
    return replace(first, call_count=count_calls(draws)[SCALAR_UNIFORM])


def _select_call(draw: Draw, index: int) -> Draw:
    return replace(draw, call_count=1, locations=draw.locations[index:])


def _build_misalignment(expected: Draw, actual: Draw | None, advice: str) -> Misalignment:
    reason = f"The random numbers cannot be aligned: the reference {_describe_calls(expected)}"
    if actual:
        reason += f", where the port {_describe_calls(actual)}"
    script_lines = [location.script_line for location in expected.locations if location]
    return Misalignment(f"{reason}. {advice}.", min(script_lines, default=0))


def _describe_calls(draw: Draw) -> str:
    """Return a predicate such as "calls rand 40 times for one value (f.m line 3)"."""
    text = f"calls {draw.function_name}"
    if draw.distribution == "seed":
        text = f"repeats a seed with {draw.function_name}"
    elif draw.distribution != "unshared":
        if draw.call_count > 1:
            text += f" {draw.call_count:,} times"
        is_scalar = math.prod(draw.shape) == 1
        text += " for one value" if is_scalar else f" for {' x '.join(map(str, draw.shape))} values"
    if draw.is_indirect:
        text += " through a library"
    return f"{text} ({draw.location})" if draw.location else text


def describe_count_difference(expected: Sequence[Draw], actual: Sequence[Draw]) -> str | None:
    """Return a sentence on how many numbers each side drew, unless those counts are equal."""
    clauses = []
    for name in ("uniform", "normal"):
        expected_count, actual_count = (
            count_values(d for d in draws if d.stream == name and d.distribution != "seed")
            for draws in (expected, actual)
        )
        if expected_count != actual_count:
            clauses.append(
                f"{name}: {expected_count:,} in the reference, {actual_count:,} in the port"
            )
    return f"The counts of random numbers differ ({'; '.join(clauses)})." if clauses else None
