"""Generate cases from an input spec.

Hypothesis draws plans, each a choice of sizes, a distribution and a seed. NumPy fills them in.
"""

import itertools
import math
import struct
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from octave_port.errors import InputError
from octave_port.generation.argument_values import StructureError, generate_arguments
from octave_port.generation.distributions import (
    ALL_DISTRIBUTIONS,
    Distribution,
    generate_threshold_values,
)
from octave_port.generation.domains.duplicates import DuplicateFilter
from octave_port.generation.hypothesis_examples import draw_examples
from octave_port.generation.kinds.samples import SampleBuilder
from octave_port.generation.limits import LARGE_CASE_ELEMENTS
from octave_port.generation.sizes import count_case_elements, generate_size_pool
from octave_port.generation.structures.groups import STRUCTURES
from octave_port.generation.threshold_sweep import list_sweep_passes, sweep_thresholds
from octave_port.spec.model import InputSpec, Parameter, Sample, Sizes, list_names
from octave_port.values.arguments import Case

# The threshold sweep gets at most this fraction of the cases, so that most stay random.
_MAX_SWEEP_FRACTION = 0.2
# Each round of plans has its own seed. A plan has a fixed cost, so a check with more cases than
# the maximum draws several from each.
_MIN_PLANS_PER_ROUND, _MAX_PLANS_PER_ROUND = 20, 500
# Hypothesis takes 0.4 ms for an example of any length, so each example holds this many plans.
_PLANS_PER_EXAMPLE = 10
# Cases of one plan share their sizes and distribution, so more of them would reduce variety.
_MAX_CASES_PER_PLAN = 10
# A plan whose scalars violate a constraint is drawn again, up to this many times in all.
_MAX_ATTEMPTS_PER_PLAN = 12
# Later attempts use a random distribution, since the planned one may never meet the constraint.
_ATTEMPTS_WITH_PLANNED_DISTRIBUTION = 6
# After this many attempts in a row with no case, the constraints count as unsatisfiable.
_MAX_FAILED_ATTEMPTS = 3000
# The same for a structure, of which one attempt already makes several draws and factorisations.
_MAX_STRUCTURE_FAILURES = 100
# Duplicates are replaced until this many draws for each case show that few new ones remain.
_MAX_DRAWS_PER_CASE = 6
# Fewer distinct cases mean that only the sizes vary, so a wider range of sizes is drawn.
_MIN_DISTINCT_CASES = 100
# The index of the sizes, the index of the distribution, and a seed. A plan is drawn as bytes,
# because Hypothesis mixes the integers of all loaded modules into its integer draws, and a seed has
# to give the same cases from pytest as from the command line.
_PLAN = struct.Struct("<HHQ")


def generate_samples(
    spec: InputSpec,
    count: int,
    seed: int,
    *,
    literals: tuple[float, ...] = (),
    string_literals: Sequence[str] = (),
    distributions: Sequence[Distribution] = ALL_DISTRIBUTIONS,
) -> Iterator[Sample]:
    """Return a lazy iterator of `count` samples that satisfy `spec`, determined by `seed`.

    `literals` are the numbers in the reference's source, to try as thresholds, and
    `string_literals` its strings, to try as text. Raises InputError at once if no sizes satisfy
    `spec`, and during iteration if no values do.
    """
    size_pool = generate_size_pool(spec, seed, literals)
    builder = SampleBuilder(spec, seed, string_literals)
    samples = _generate_stream(spec, size_pool, count, seed, literals, distributions, builder)
    return itertools.islice(samples, count)


def generate_distinct_samples(
    spec: InputSpec,
    size_pool: Sequence[Sizes],
    count: int,
    seed: int,
    literals: tuple[float, ...],
    string_literals: Sequence[str],
) -> Iterator[Sample]:
    """Yield `count` distinct samples like those of `generate_samples`, or fewer if few exist."""
    builder = SampleBuilder(spec, seed, string_literals)
    duplicates = DuplicateFilter(compares_variables=spec.has_expressions)

    def draw_samples(pool: Sequence[Sizes]) -> Iterator[Sample]:
        stream = _generate_stream(spec, pool, count, seed, literals, ALL_DISTRIBUTIONS, builder)
        distinct = duplicates.select_new(itertools.islice(stream, _MAX_DRAWS_PER_CASE * count))
        return itertools.islice(distinct, count - len(duplicates))

    yield from draw_samples(size_pool)
    if spec.size_names and len(duplicates) < min(count, _MIN_DISTINCT_CASES):
        yield from draw_samples(generate_size_pool(spec, seed, literals, is_wide=True))


def _generate_stream(
    spec: InputSpec,
    size_pool: Sequence[Sizes],
    count: int,
    seed: int,
    literals: tuple[float, ...],
    distributions: Sequence[Distribution],
    builder: SampleBuilder,
) -> Iterator[Sample]:
    """Yield the threshold sweep's share of `count` samples, then random ones without end."""
    if generate_threshold_values in distributions:
        sweep = sweep_thresholds(spec, size_pool, seed, list_sweep_passes(literals), builder)
        yield from itertools.islice(sweep, int(count * _MAX_SWEEP_FRACTION))
    numbers = _generate_random_numbers(spec, size_pool, count, seed, literals, distributions)
    yield from itertools.starmap(builder.build_sample, numbers)


def _generate_random_numbers(
    spec: InputSpec,
    allowed_sizes: Sequence[Sizes],
    count: int,
    seed: int,
    literals: tuple[float, ...],
    distributions: Sequence[Distribution],
) -> Iterator[tuple[Sizes, Case]]:
    """Yield sizes and numbers without end. `count`, the number in use, sets the batch sizes."""
    plan_count = min(max(count, _MIN_PLANS_PER_ROUND), _MAX_PLANS_PER_ROUND)
    cases_per_plan = min(math.ceil(count / _MAX_PLANS_PER_ROUND), _MAX_CASES_PER_PLAN)
    constrains_scalars = any(set(list_names(c)) - set(spec.size_names) for c in spec.constraints)
    if count_case_elements(spec, allowed_sizes[-1]) > LARGE_CASE_ELEMENTS:
        cases_per_plan = 1
    parameters = spec.all_parameters
    failed_attempts = structure_failures = 0
    for round_index in itertools.count():
        # Grading's cases, of one distribution, must not change with Hypothesis's version. Later
        # rounds mostly replace duplicates, which is not worth the fixed cost of a Hypothesis run.
        uses_hypothesis = len(distributions) > 1 and not round_index
        plans = draw_plans(plan_count, seed + (round_index << 64), uses_hypothesis)
        for size_index, distribution_index, plan_seed in map(_PLAN.unpack, plans):
            sizes = allowed_sizes[size_index % len(allowed_sizes)]
            distribution = distributions[distribution_index % len(distributions)]
            rng = np.random.default_rng([plan_seed, seed])
            for attempt in range(_MAX_ATTEMPTS_PER_PLAN):
                if attempt >= _ATTEMPTS_WITH_PLANNED_DISTRIBUTION:
                    distribution = distributions[int(rng.integers(len(distributions)))]
                try:
                    columns = [
                        generate_arguments(p, sizes, distribution, rng, cases_per_plan, literals)
                        for p in parameters
                    ]
                except StructureError as error:
                    structure_failures += 1
                    if structure_failures > _MAX_STRUCTURE_FAILURES:
                        raise _create_structure_error(error.parameter, spec) from None
                    break  # the structure may exist for the sizes of another plan
                structure_failures = 0
                cases = list(zip(*columns, strict=True)) if columns else [()]
                if constrains_scalars:
                    cases = [case for case in cases if spec.allows_case(sizes, case)]
                yield from ((sizes, case) for case in cases)
                failed_attempts = 0 if cases else failed_attempts + 1
                if cases:
                    break
            if failed_attempts > _MAX_FAILED_ATTEMPTS:
                raise InputError(
                    f"no values were found that satisfy `{spec.text}`; "
                    "give the scalars ranges, as in `alpha in 0..1`"
                )


def _create_structure_error(parameter: Parameter, spec: InputSpec) -> InputError:
    structures = " and ".join(sorted(parameter.modifiers & STRUCTURES))
    return InputError(
        f"no value of {parameter.name} was found that is {structures} within its range and class "
        f"in `{spec.text}`; widen the range or remove a structure"
    )


# Plans do not depend on the function, so the checks of a project or a course share them.
@lru_cache(maxsize=16)
def draw_plans(count: int, seed: int, uses_hypothesis: bool) -> Sequence[bytes]:
    """Return up to `count` distinct packed plans."""
    if not uses_hypothesis:
        rng = np.random.default_rng(seed)
        return [rng.bytes(_PLAN.size) for _ in range(count)]
    from hypothesis import strategies

    size = _PLAN.size * _PLANS_PER_EXAMPLE
    # The first example is the simplest, whose plans are all equal.
    example_count = 1 + math.ceil(count / _PLANS_PER_EXAMPLE)
    examples = draw_examples(strategies.binary(min_size=size, max_size=size), example_count, seed)
    offsets = range(0, size, _PLAN.size)
    plans = (example[offset : offset + _PLAN.size] for example in examples for offset in offsets)
    return list(dict.fromkeys(plans))[:count]
