"""Record a reference's outputs on well-conditioned cases, which a fixed tolerance can judge."""

import math
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from octave_port.errors import InputError
from octave_port.execution.calls import Outcome
from octave_port.execution.installation import find_octave
from octave_port.generation.distributions import DrawContext, generate_default_values
from octave_port.generation.generator import generate_samples
from octave_port.generation.sizes import generate_size_pool
from octave_port.grading import limits
from octave_port.grading.assignment import Assignment, CaseGroup, Task
from octave_port.grading.references.answer_key import (
    GRADING_TOLERANCE,
    MAX_REFERENCE_VARIATION,
    FunctionKey,
)
from octave_port.grading.references.determinism import validate_determinism
from octave_port.grading.references.reference_runner import ReferenceRunner
from octave_port.recording.model import (
    Depth,
    LeafTolerance,
    Observation,
    Recording,
    ReferenceMetadata,
    RoundingEstimate,
)
from octave_port.spec.model import InputSpec, Sample
from octave_port.values.model import Array
from octave_port.values.traversal import count_elements
from octave_port.verification.comparison import (
    compute_magnitude,
    has_finite_outputs,
    measure_output_errors,
)
from octave_port.verification.rounding.perturbed_inputs import perturb_inputs

# A case is well conditioned if this relative change of its inputs, about 4,500 ulps, moves no
# output past MAX_REFERENCE_VARIATION.
PERTURBATION = 1e-12
# Each round draws more cases to replace the rejected ones, and the first a few in advance.
MAX_DRAW_ROUNDS = 5
CASES_PER_SPARE_CASE = 20
# The width of the range in which an unbounded argument's values mostly lie.
TYPICAL_RANGE_WIDTH = 5


def record_functions(
    assignment: Assignment, names: Sequence[str], seed: int, references: ReferenceRunner
) -> dict[str, FunctionKey]:
    """Return the key of each function in `names`."""
    return {
        name: _record_function(assignment.tasks[name], assignment.case_count, seed, references)
        for name in names
    }


def _record_function(
    task: Task, case_count: int, seed: int, references: ReferenceRunner
) -> FunctionKey:
    """Record `case_count` cases: those of the function's `inputs`, then each case group's."""
    rubric, function = task.rubric, task.reference
    main_group, *other_groups = task.case_groups
    main_count = case_count - sum(group.count for group in other_groups)
    observations: list[Observation] = []
    for index, group in enumerate([replace(main_group, count=main_count), *other_groups]):
        group_seed = seed + zlib.crc32(rubric.name.encode()) + (index << 32)
        observations += _record_group(rubric.name, group, group_seed, references)
    version = find_octave().version
    metadata = ReferenceMetadata(rubric.name, rubric.parameters, function.outputs, version)
    inputs = main_group.input_spec.text
    return FunctionKey(rubric, Recording(metadata, function.fingerprint, inputs, 0, observations))


def _record_group(
    name: str, group: CaseGroup, seed: int, references: ReferenceRunner
) -> list[Observation]:
    """Return `group.count` gradable observations, or raise InputError if too few are found."""
    input_spec, count = _exclude_singleton_sizes(group.input_spec), group.count
    observations: list[Observation] = []
    last_rejection = ""
    for round_index in range(MAX_DRAW_ROUNDS):
        draw_count = (count - len(observations)) * (1 + round_index) + count // CASES_PER_SPARE_CASE
        round_seed = seed * MAX_DRAW_ROUNDS + round_index
        drawn = generate_samples(
            input_spec, draw_count, round_seed, distributions=[_draw_short_decimals]
        )
        samples = list(_limit_elements(name, drawn))
        groups = [perturb_inputs(s, input_spec, PERTURBATION, 1) for s in samples]
        cases = [sample.case for sample in samples]
        outcomes = references.run_cases(name, [*cases, *chain.from_iterable(groups)])
        if aborted := next((o for o in outcomes if o.status in ("timeout", "crashed")), None):
            raise InputError(f"the reference {name}.m {aborted.message}")
        outcomes, perturbed = outcomes[: len(cases)], iter(outcomes[len(cases) :])
        validate_determinism(references, name, cases, outcomes)
        for sample, outcome, neighbours in zip(samples, outcomes, groups, strict=True):
            if rejection := _describe_rejection(outcome, list(islice(perturbed, len(neighbours)))):
                last_rejection = rejection
            else:
                observations.append(_build_observation(sample, outcome))
        if len(observations) >= count:
            return observations[:count]
        if not observations and draw_count >= limits.MIN_CASES:
            break
    raise InputError(
        f"only {len(observations)} cases of {name} are fit to grade with, and {count} are needed: "
        f"on the others the reference {last_rejection}. "
        f"Look at `{group.input_spec.text}` in the assignment."
    )


def _draw_short_decimals(slot: DrawContext) -> Array:
    """Return ordinary numbers with about three digits, so that a student can type an example."""
    width = min(slot.high - slot.low, TYPICAL_RANGE_WIDTH) or 1
    return (
        generate_default_values(slot)
        .round(2 - math.floor(math.log10(width)))
        .clip(slot.low, slot.high)
    )


def _exclude_singleton_sizes(input_spec: InputSpec) -> InputSpec:
    """Return `input_spec` with every size at least 2, if that can be satisfied.

    Correct methods differ on a matrix of one row, where Octave's sum and mean change direction.
    """
    lower_bounds = ((">=", size, 2.0) for size in input_spec.size_names)
    narrowed = replace(input_spec, constraints=(*input_spec.constraints, *lower_bounds))
    try:
        generate_size_pool(narrowed, 0)
    except InputError:
        return input_spec
    return narrowed


def _limit_elements(name: str, samples: Iterator[Sample]) -> Iterator[Sample]:
    """Yield `samples`, and raise InputError as soon as they are too large together."""
    element_count = 0
    for sample in samples:
        element_count += count_elements(sample.case)
        if element_count > limits.MAX_TOTAL_CASE_ELEMENTS:
            raise InputError(
                f"the cases of {name} hold more than the limit of "
                f"{limits.MAX_TOTAL_CASE_ELEMENTS:,} numbers; give it smaller sizes or fewer cases"
            )
        yield sample


def _describe_rejection(outcome: Outcome, perturbed: Sequence[Outcome]) -> str | None:
    """Return what the reference does that makes the case ungradable, or None."""
    if outcome.status != "returned":
        return f"stops with an error ({outcome.message})"
    if not all(isinstance(output, np.ndarray) for output in outcome.comparands):
        return "returns something other than numbers"
    if not has_finite_outputs(outcome):
        return "returns NaN or Inf"
    max_errors = [MAX_REFERENCE_VARIATION * compute_magnitude(o) for o in outcome.comparands]
    errors = [measure_output_errors(outcome, o) for o in perturbed if o.status == "returned"]
    if errors and not (np.array(errors) <= max_errors).all():
        return "is ill-conditioned"
    return None


def _build_observation(sample: Sample, outcome: Outcome) -> Observation:
    """Return an observation whose tolerances are the fixed ones, since a recording needs some."""
    tolerances = map(GRADING_TOLERANCE.compute_tolerance, outcome.comparands)
    rounding = RoundingEstimate(tuple(map(LeafTolerance, tolerances)), Depth.INPUTS)
    return Observation(sample, outcome, rounding)
