"""Measure the port's own rounding, where it loses a few more digits than the reference does."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

import numpy as np

from octave_port.execution.calls import Outcome
from octave_port.values.arguments import Case
from octave_port.values.comparands import Comparand
from octave_port.values.model import Array
from octave_port.verification.case_results import CaseResult, PortTolerance
from octave_port.verification.comparison import align_shape, compute_magnitude, compute_ulp
from octave_port.verification.leaves.alignment import LeafAligner
from octave_port.verification.mismatches import Mismatch, MismatchKind
from octave_port.verification.rounding.estimates import (
    INPUT_STEP,
    compute_case_scale,
    compute_residual_limit,
)
from octave_port.verification.rounding.perturbed_inputs import MAX_DIRECTION_COUNT, perturb_inputs

# The tolerance of an entry over the noise that it shows.
NOISE_MARGIN = 16
# A port that loses all but this fraction of a leaf's magnitude differs, whatever its noise.
MAX_NOISE_RATIO = 1e-3
# A transform of thousands of entries leaves an error of up to this many ulps of the largest.
MAX_NORMWISE_ULPS = 1024
# Integers move in separate copies, since a port may reject those as indices.
_PERTURBATIONS: tuple[dict[str, bool], ...] = (
    {},
    {"includes_integers": True},
    {"includes_integers": True, "is_normwise": True},
)


def measure_port_noise(
    results: Sequence[CaseResult],
    run_port: Callable[[Sequence[Case]], Sequence[Outcome]],
    aligner: LeafAligner,
) -> None:
    """Set `port_tolerances` on each of `results` whose errors are small enough to be noise."""
    results = [r for r in results if r.failures and all(_may_be_noise(r, m) for m in r.failures)]
    # The copies do not depend on the inputs line, so that a replay has the same ones.
    groups = [
        perturb_inputs(result.sample, None, INPUT_STEP, MAX_DIRECTION_COUNT, **options)
        for result in results
        for options in _PERTURBATIONS
    ]
    outcomes = iter(run_port(aligner.convert_cases([case for group in groups for case in group])))
    group_sizes = map(len, groups)
    for result in results:
        runs = [
            [
                aligner.align_outcome(result.expected, outcome, result.case, is_port=True)
                for outcome in islice(outcomes, size)
            ]
            for size in islice(group_sizes, len(_PERTURBATIONS))
        ]
        result.port_tolerances = {
            mismatch.leaf_index: _derive_tolerance(result, mismatch, *runs)
            for mismatch in result.failures
        }


def _compute_residual_limit(result: CaseResult) -> float:
    return compute_residual_limit(compute_case_scale(result.case, result.expected))


def _may_be_noise(result: CaseResult, mismatch: Mismatch) -> bool:
    """Return whether `mismatch` is small, and not merely another integer."""
    expected, actual = mismatch.expected, mismatch.actual
    if not (
        mismatch.kind is MismatchKind.VALUE
        and isinstance(expected, np.ndarray)
        and isinstance(actual, np.ndarray)
    ):
        return False
    limit = MAX_NOISE_RATIO * compute_magnitude(expected) or _compute_residual_limit(result)
    is_discrete = all((array == np.round(array)).all() for array in (expected, actual))
    return mismatch.absolute_error <= limit and not (
        is_discrete and limit < 2**53 * MAX_NOISE_RATIO
    )


def _derive_tolerance(
    result: CaseResult,
    mismatch: Mismatch,
    entrywise_runs: Sequence[Outcome],
    integer_runs: Sequence[Outcome],
    normwise_runs: Sequence[Outcome],
) -> PortTolerance:
    """Return the errors of one leaf that the noise of the port explains."""
    expected = mismatch.expected
    assert isinstance(expected, np.ndarray)
    noise = normwise_noise = np.zeros(expected.shape)
    with np.errstate(all="ignore"):
        # A discontinuity is on one side only, and noise is on both.
        for runs in (entrywise_runs, integer_runs):
            for forward, backward in _pair_moves(mismatch, runs):
                noise = np.fmax(noise, np.minimum(abs(forward), abs(backward)))
        # The smooth parts of opposite moves cancel, which leaves the noise.
        for forward, backward in _pair_moves(mismatch, normwise_runs):
            normwise_noise = np.fmax(normwise_noise, abs(forward + backward))
    limit = MAX_NORMWISE_ULPS * compute_ulp(expected) or _compute_residual_limit(result)
    rounding = result.observation.rounding
    is_on_tie = rounding and rounding.leaves[mismatch.leaf_index].is_on_tie
    return PortTolerance(
        np.minimum(NOISE_MARGIN * np.maximum(noise, normwise_noise), limit),
        noise * (0 if is_on_tie else NOISE_MARGIN),
    )


def _pair_moves(mismatch: Mismatch, runs: Sequence[Outcome]) -> Iterator[tuple[Array, Array]]:
    """Yield the signed moves of the port's leaf along each direction and along its opposite."""

    def align_leaf(leaf: Comparand | None) -> Array | None:
        assert isinstance(mismatch.expected, np.ndarray)
        return align_shape(mismatch.expected, leaf) if isinstance(leaf, np.ndarray) else None

    index, centre = mismatch.leaf_index, align_leaf(mismatch.actual)
    leaves = [align_leaf(next(iter(run.comparands[index:]), None)) for run in runs]
    for forward, backward in zip(leaves[: len(runs) // 2], leaves[len(runs) // 2 :], strict=True):
        if forward is not None and backward is not None:
            yield forward - centre, backward - centre
