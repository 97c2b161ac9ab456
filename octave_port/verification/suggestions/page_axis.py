"""Recognise a Python port that stacks matrices along the first axis, and Octave along the last."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from octave_port.errors import UncheckedError
from octave_port.execution.seeds import attach_seed, get_seed
from octave_port.execution.workers.steps import enter_step
from octave_port.recording.model import Observation
from octave_port.spec.model import Sample
from octave_port.verification.batches import Batch
from octave_port.verification.case_results import CaseResult, CaseStatus
from octave_port.verification.diagnosis.causes import Cause
from octave_port.verification.diagnosis.corroboration import Support, has_varied_outputs
from octave_port.verification.diagnosis.evidence import HYPOTHESIS_TOLERANCE, Evidence
from octave_port.verification.diagnosis.rules import NEARLY_ALL
from octave_port.verification.diagnosis.sampling import sample_evenly, select_distinct
from octave_port.verification.engine import Engine

# The failures that are retried: enough to estimate the fraction that then agrees.
PILOT_COUNT = 20
STACK_DIMENSIONS = 3


@enter_step("retrying with the page axis first")
def find_page_axis_cause(
    engine: Engine,
    failures: Sequence[CaseResult],
    parameters: Sequence[str],
    output_names: Sequence[str],
) -> Cause | None:
    """Return a cause if `failures` agree once their 3-D arrays have the last axis first."""
    distinct = select_distinct(failures)
    if not has_varied_outputs(Support(list(map(Evidence, distinct)), ())):
        return None
    returned = [r.observation for r in distinct if r.expected.outputs and not _is_close(r)]
    pilot = sample_evenly(returned, PILOT_COUNT)
    argument_indices = _find_stack_indices([observation.case for observation in pilot])
    output_indices = _find_stack_indices([observation.outcome.outputs for observation in pilot])
    for arguments, outputs in dict.fromkeys(
        [(argument_indices, ()), ((), output_indices), (argument_indices, output_indices)]
    ):
        if (arguments or outputs) and _agrees_after_move(engine, pilot, arguments, outputs):
            names = [parameters[i] for i in arguments] + [output_names[i] for i in outputs]
            return Cause(
                "page_axis_first",
                f"It agrees if the third axis of {', '.join(names)} comes first: it has A[k] for "
                "Octave's A(:, :, k). If that is intended, check a wrapper that calls np.moveaxis.",
            )
    return None


def _find_stack_indices(rows: Sequence[Sequence[Any]]) -> tuple[int, ...]:
    """Return the indices at which any of `rows` has a 3-D array."""
    indices = {
        index
        for row in rows
        for index, value in enumerate(row)
        if isinstance(value, np.ndarray) and value.ndim == STACK_DIMENSIONS
    }
    return tuple(sorted(indices))


def _move_page_axes(values: Sequence[Any], indices: Sequence[int]) -> tuple[Any, ...]:
    """Return `values` with the third axis first at `indices`, where a matrix is a single page."""
    return tuple(
        np.moveaxis(np.atleast_3d(value), 2, 0)
        if index in indices and isinstance(value, np.ndarray)
        else value
        for index, value in enumerate(values)
    )


def _agrees_after_move(
    engine: Engine,
    observations: Sequence[Observation],
    argument_indices: Sequence[int],
    output_indices: Sequence[int],
) -> bool:
    """Return whether the port agrees on nearly all `observations` with those axes moved."""
    moved = [
        Observation(
            Sample(
                attach_seed(
                    _move_page_axes(observation.case, argument_indices), get_seed(observation.case)
                )
            ),
            replace(
                observation.outcome,
                outputs=_move_page_axes(observation.outcome.outputs, output_indices),
            ),
        )
        for observation in observations
    ]
    try:
        # Without probes, which would call the reference on the moved arguments.
        results = engine.compare_batch(Batch.from_observations(moved))
    except UncheckedError:  # the verdict is settled, and only this cause is lost
        return False
    return sum(map(_is_close, results)) >= NEARLY_ALL * len(moved)


def _is_close(result: CaseResult) -> bool:
    """Return whether the outputs of `result` are compared, and have no more than a small error."""
    is_compared = result.status is not CaseStatus.UNCOMPARED
    return is_compared and result.relative_error < HYPOTHESIS_TOLERANCE
