"""Search for a witness: one candidate on which the function returns cleanly.

The search is best-first. A move changes one form or some lengths, and has a cost. The moves from
the candidate that ran furthest before its error are tried first, cheapest first.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from octave_port.generation.inference.forms import (
    BASE_LENGTH,
    VALUE_AXIS,
    Axis,
    Candidate,
    Form,
)
from octave_port.generation.inference.trials.results import Flaw, TrialResult
from octave_port.generation.inference.trials.session import MAX_UNFINISHED_TRIALS, TrialSession

_MAX_TRIALS = 900
# Once a call has returned with a flaw, or has reached a missing function, this many more are tried.
_MAX_TRIALS_AFTER_RETURN, _MAX_TRIALS_AFTER_MISSING_FUNCTION = 200, 60
# The steps of calls that reach a missing function, after which no other branch is sought.
_MAX_WASTED_STEPS = 1000
# A job has a fixed cost of about this many calls that fail early.
_TRIALS_PER_JOB = 40
# Added to the cost of a move for each candidate that ran further than the one that it starts from.
_COST_PER_RANK = 3
# Added to the cost of a move from a candidate that changed the error without running further.
_PLATEAU_COST = 1.5
_OMISSION_COST = 4
# Lengths for all axes at once: for planar and homogeneous coordinates, twists, and long series.
_COMMON_LENGTHS = (2, 4, 6, 12)
# The number of observations in a data matrix that has more of them than variables.
_LONG_LENGTH = 9
_MAX_LENGTH = 64


class Attempt(NamedTuple):
    """A candidate with its result, and the sum of the costs of the moves that led to it."""

    candidate: Candidate
    result: TrialResult
    cost: float


class _Move(NamedTuple):
    candidate: Candidate
    cost: float
    parent: TrialResult | None


def find_witness(session: TrialSession, starts: Sequence[Candidate]) -> list[Attempt]:
    """Return every attempt, the best first. Of `starts`, an earlier one is preferred."""
    pending = [_Move(start, index / 10, None) for index, start in enumerate(starts)]
    attempts: dict[Candidate, Attempt] = {}
    max_trials = _MAX_TRIALS
    while pending and len(attempts) < max_trials and not session.is_exhausted:
        levels = sorted({move.parent.progress for move in pending if move.parent}, reverse=True)
        ranks = {progress: rank for rank, progress in enumerate(levels)}
        pending.sort(
            key=lambda m: m.cost + _COST_PER_RANK * (ranks[m.parent.progress] if m.parent else 0)
        )
        batch: dict[Candidate, _Move] = {}
        while pending and len(batch) < _TRIALS_PER_JOB:
            move = pending.pop(0)
            if move.candidate not in attempts:
                batch.setdefault(move.candidate, move)
        results = session.run_until_clean(list(batch))
        for (candidate, cost, _), result in zip(batch.values(), results, strict=True):
            attempts[candidate] = Attempt(candidate, result, cost)
        if any(result.is_clean for result in results):
            break
        if _is_futile(list(attempts.values())):
            break
        for (candidate, cost, parent), result in zip(batch.values(), results, strict=True):
            if result.has_returned:
                max_trials = min(max_trials, len(attempts) + _MAX_TRIALS_AFTER_RETURN)
            elif result.missing_function:
                max_trials = min(max_trials, len(attempts) + _MAX_TRIALS_AFTER_MISSING_FUNCTION)
            if parent and result.progress <= parent.progress:
                if result.progress < parent.progress or result.message == parent.message:
                    continue
                cost += _PLATEAU_COST
            pending += [
                _Move(neighbour, cost + move_cost, result)
                for move_cost, neighbour in _list_moves(session, candidate, result)
            ]
    finished = (a for a in attempts.values() if Flaw.SKIPPED not in a.result.flaws)
    return sorted(finished, key=_rank_attempt)


def _is_futile(attempts: list[Attempt]) -> bool:
    """Return whether too many steps ended in an endless loop or at a missing function."""
    results = [attempt.result for attempt in attempts]
    unfinished_count = sum(Flaw.UNFINISHED in result.flaws for result in results)
    wasted_steps = sum(result.step_count for result in results if result.missing_function)
    return unfinished_count >= MAX_UNFINISHED_TRIALS or wasted_steps > _MAX_WASTED_STEPS


def _rank_attempt(attempt: Attempt) -> tuple[int, int, float]:
    level, statement_count = attempt.result.progress
    return -level, 0 if attempt.result.has_returned else -statement_count, attempt.cost


def _list_moves(
    session: TrialSession, candidate: Candidate, result: TrialResult
) -> Iterator[tuple[float, Candidate]]:
    """Yield each neighbour of `candidate` with the cost of the move."""
    array_axes = [axis for axis in candidate.list_free_axes() if axis.axis != VALUE_AXIS]
    lengths = Counter(candidate.get_length(axis) for axis in array_axes)
    common_length = max(lengths, key=lengths.__getitem__, default=BASE_LENGTH)
    for index, slot in enumerate(session.slots):
        if slot.argument_index < candidate.argument_count:
            for cost, form in slot.alternatives:
                yield max(cost, 0.5), candidate.with_forms({index: _rescale(form, common_length)})
    vectors = {i: form.transpose() for i, form in enumerate(candidate.forms) if form.is_vector}
    yield 1, candidate.with_forms(vectors)
    for shape in (common_length, 1), (1, common_length), (common_length, common_length):
        arrays = {
            index: replace(form, shape=shape)
            for index, (slot, form) in enumerate(zip(session.slots, candidate.forms, strict=True))
            if form.kind == "real" and not form.shape and not slot.is_coefficient
        }
        yield 1.8, candidate.with_forms(arrays)
    yield from _list_resizing_moves(candidate, array_axes, result.message)
    if session.allows_omission:
        for count in range(1, candidate.argument_count):
            cost = _OMISSION_COST + candidate.argument_count - count
            yield cost, replace(candidate, argument_count=count)


def _rescale(form: Form, length: int) -> Form:
    """Return `form` with `length` for each free axis of an array that has the base length."""
    for axis in form.list_free_axes():
        if axis != VALUE_AXIS and form.get_length(axis) == BASE_LENGTH:
            form = form.with_length(axis, length)
    return form


def _list_resizing_moves(
    candidate: Candidate, array_axes: list[Axis], message: str
) -> Iterator[tuple[float, Candidate]]:
    """Yield changes of lengths: to the numbers in the error `message`, and to common ones."""

    def resize(axes: Sequence[Axis], length: int) -> Candidate:
        return candidate.with_lengths((axis, length) for axis in axes)

    numbers = [int(text) for text in re.findall(r"(?<![\d.])(?<!op)\d{1,2}(?![\d.])", message)]
    mentioned = [number for number in dict.fromkeys(numbers) if 1 < number <= _MAX_LENGTH]
    for length in dict.fromkeys([*mentioned, *_COMMON_LENGTHS]):
        cost = 1 if length in mentioned else 2
        yield cost, resize(array_axes, length)
        for index in dict.fromkeys(axis.slot_index for axis in array_axes):
            yield cost + 0.7, resize([a for a in array_axes if a.slot_index == index], length)
        for axis in candidate.list_free_axes():
            yield cost + (0.8 if length in mentioned else 1.5), resize([axis], length)
    for axis in candidate.list_free_axes():
        if axis.axis == VALUE_AXIS:
            yield 1.5, resize([axis], candidate.get_length(axis) + 1)
            yield 2, resize([axis], 1)
    for long_axis in 0, 1:
        matrix_axes = [axis for axis in array_axes if axis.axis == long_axis]
        vector_axes = [axis for axis in array_axes if candidate.forms[axis.slot_index].is_vector]
        yield 1.2, resize(matrix_axes, _LONG_LENGTH)
        yield 1.3, resize([*matrix_axes, *vector_axes], _LONG_LENGTH)
        for axis in matrix_axes:
            yield 2.5, resize([axis, *vector_axes], _LONG_LENGTH)
