"""Test whether failures lie on a boundary, by running the port on both sides of them."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from octave_port.errors import UncheckedError
from octave_port.execution.calls import Outcome
from octave_port.execution.runner import Runner
from octave_port.execution.seeds import attach_seed, get_seed
from octave_port.execution.workers.steps import enter_step
from octave_port.values.arguments import Case
from octave_port.values.comparands import Comparand
from octave_port.values.model import Array
from octave_port.values.traversal import count_elements
from octave_port.verification.case_results import CaseResult
from octave_port.verification.comparison import align_shape, compute_magnitude, measure_error
from octave_port.verification.diagnosis.evidence import (
    MAX_SMALL_ERROR,
    Evidence,
    compute_relative_error,
    is_integer,
)
from octave_port.verification.diagnosis.sampling import sample_evenly
from octave_port.verification.leaves.alignment import LeafAligner

# Far above the rounding of an input, and far below the distance between two generated values.
RELATIVE_STEP = 1e-10
# Two zeros that move by this factor more have a product that a sum with 1 does not absorb.
ZERO_STEP_FACTOR = 1e4
# The failures that are tested. One in the second number may not fit, as a tie of many ways does.
TESTED_FAILURE_COUNT, FAILURES_PER_EXCEPTION = 8, 4
# Each is used with both signs. A tie of k ways is won by a given entry in 1 of k directions.
RANDOM_DIRECTION_COUNT = 6
# An output of a neighbour equals one of the failure to this error, relative to its magnitude.
MATCH_TOLERANCE = 1e-7


@enter_step("testing for a boundary")
def confirm_boundary(
    candidate: Runner,
    aligner: LeafAligner,
    results: Sequence[CaseResult],
    failures: Sequence[CaseResult],
) -> bool:
    """Return whether `candidate` has the expected outputs next to `failures`, and the wrong too.

    A special value, such as 0 in `sin(x) / x`, is no boundary: it is wrong on neither side. An
    argument that has only integers in all `results` does not move, since it may be a count.
    """
    by_size = sorted(failures, key=lambda result: count_elements(result.case))
    tested = sample_evenly(
        by_size[: max(len(by_size) // 2, TESTED_FAILURE_COUNT)], TESTED_FAILURE_COUNT
    )
    real_indices = _find_real_arguments(results)
    if not (real_indices and all(map(_has_large_errors, tested))):
        return False
    groups = [list(_generate_neighbours(result.case, real_indices)) for result in tested]
    try:
        cases = aligner.convert_cases([case for group in groups for case in group])
        outcomes = iter(candidate.run_cases(cases))
    except UncheckedError:  # the verdict is settled, and only this cause is lost
        return False
    miss_count = sum(
        not _has_both_sides(aligner, result, list(islice(outcomes, len(group))))
        for result, group in zip(tested, groups, strict=True)
    )
    return miss_count <= len(tested) // FAILURES_PER_EXCEPTION


def _has_large_errors(result: CaseResult) -> bool:
    errors = list(map(compute_relative_error, Evidence(result).mismatches))
    return min(errors, default=0) > MAX_SMALL_ERROR


def _is_double(argument: object) -> bool:
    return isinstance(argument, float | np.ndarray) and np.asarray(argument).dtype == float


def _find_real_arguments(results: Sequence[CaseResult]) -> set[int]:
    """Return the indices of the arguments that have a fraction in any of `results`."""
    found: set[int] = set()
    for result in results:
        for index, argument in enumerate(result.case):
            if index not in found and _is_double(argument):
                found.update([] if is_integer(np.nan_to_num(np.asarray(argument))) else [index])
    return found


def _generate_neighbours(case: Case, real_indices: set[int]) -> Iterator[Case]:
    """Yield `case` with one argument moved up or down, and then with all moved at random."""
    steps = {
        index: RELATIVE_STEP * _compute_scales(np.asarray(argument))
        for index, argument in enumerate(case)
        if index in real_indices and _is_double(argument)
    }
    generator = np.random.default_rng(0)
    directions = [{index: step} for index, step in steps.items()] + [
        {index: step * generator.uniform(-1, 1, step.shape) for index, step in steps.items()}
        for _ in range(RANDOM_DIRECTION_COUNT)
    ]
    zero_steps = {index: step * (np.asarray(case[index]) == 0) for index, step in steps.items()}
    if any(map(np.any, zero_steps.values())):
        directions += [
            {
                index: ZERO_STEP_FACTOR * step * generator.choice([-1, 1], step.shape)
                for index, step in zero_steps.items()
            }
            for _ in range(RANDOM_DIRECTION_COUNT)
        ]
    for direction in directions:
        for sign in (1, -1):
            neighbour = tuple(
                np.asarray(argument) + sign * direction[index] if index in direction else argument
                for index, argument in enumerate(case)
            )
            yield attach_seed(neighbour, get_seed(case))


def _compute_scales(values: Array) -> Array:
    """Return the magnitude of each entry, or for 0, NaN and Inf that of the whole array."""
    is_usable = np.isfinite(values) & (values != 0)
    return np.where(is_usable, np.abs(values), compute_magnitude(values) or 1.0)


def _has_both_sides(aligner: LeafAligner, result: CaseResult, outcomes: Sequence[Outcome]) -> bool:
    """Return whether `outcomes` have both the expected and the actual values or error."""
    is_rejected = any(outcome.status == "error" for outcome in outcomes)
    if not result.expected.outputs:
        return is_rejected and any(outcome.outputs for outcome in outcomes)
    aligned = [
        aligner.align_outcome(result.expected, outcome, result.case, is_port=True).comparands
        for outcome in outcomes
        if outcome.outputs
    ]
    rows = [leaves for leaves in aligned if len(leaves) == len(result.expected.comparands)]
    return all(
        is_rejected
        if leaf is None
        else _is_covered(leaf, [leaves[mismatch.leaf_index] for leaves in rows])
        for mismatch in Evidence(result).mismatches
        for leaf in (mismatch.expected, mismatch.actual)
    )


def _is_covered(leaf: Comparand, neighbours: Sequence[Comparand]) -> bool:
    """Return whether each entry of `leaf` is matched by one of `neighbours`."""
    if not isinstance(leaf, np.ndarray):
        return any(measure_error(leaf, other) == 0 for other in neighbours)
    arrays = [other for other in neighbours if isinstance(other, np.ndarray)]
    magnitude = max(map(compute_magnitude, [leaf, *arrays]))
    matches = [
        np.isclose(leaf, aligned, rtol=0, atol=MATCH_TOLERANCE * magnitude, equal_nan=True)
        for array in arrays
        if (aligned := align_shape(leaf, array)) is not None
    ]
    return bool(matches and np.any(matches, axis=0).all())
