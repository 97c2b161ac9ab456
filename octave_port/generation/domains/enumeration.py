"""List every case of an input spec whose domain is finite and small."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import product

import numpy as np

from octave_port.generation.domains.bounds import Interval, compute_intervals
from octave_port.generation.kinds.classes import create_argument
from octave_port.generation.kinds.samples import create_sample, list_argument_counts
from octave_port.generation.limits import LARGE_CASE_ELEMENTS
from octave_port.generation.structures.groups import STRUCTURES
from octave_port.generation.structures.validation import has_structure
from octave_port.spec.model import InputSpec, Parameter, Sample, Sizes
from octave_port.values.arguments import Argument

# Constraints and structures reject candidates, so this many are tried for each allowed case.
_CANDIDATES_PER_CASE = 4
# An array with more entries, each with two values or more, has more cases than any check.
_MAX_VARYING_ENTRIES = 32


def enumerate_samples(spec: InputSpec, max_count: int) -> list[Sample]:
    """Return every sample of `spec`, or an empty list if there may be more than `max_count`.

    An expression counts as one value for each choice, and is not yet evaluated.
    """
    if not all(map(_is_discrete, spec.all_parameters)):
        return []
    intervals = compute_intervals(spec)
    max_candidate_count = _CANDIDATES_PER_CASE * max_count
    size_ranges = [
        _list_integers(*intervals[name], max_candidate_count) for name in spec.size_names
    ]
    if math.prod(math.inf if r is None else len(r) for r in size_ranges) > max_candidate_count:
        return []
    plans, candidate_count, element_count = [], 0, 0
    for row in product(*filter(None, size_ranges)) if all(size_ranges) else ():
        sizes = dict(zip(spec.size_names, row, strict=True))
        if not spec.allows_sizes(sizes):
            continue
        entries = [_list_entries(p, sizes, intervals, max_count) for p in spec.all_parameters]
        entry_counts = [math.prod(p.evaluate_shape(sizes)) for p in spec.all_parameters]
        combination_count = 1
        for choices, entry_count in zip(entries, entry_counts, strict=True):
            if choices is None:
                return []
            combination_count *= len(choices) ** min(entry_count, _MAX_VARYING_ENTRIES)
        candidate_count += combination_count
        element_count += combination_count * sum(entry_counts)
        if candidate_count > max_candidate_count or element_count > LARGE_CASE_ELEMENTS:
            return []
        plans.append((sizes, entries))
    is_filtered = spec.constraints or any(p.modifiers for p in spec.all_parameters)
    if candidate_count > max_count and not is_filtered:
        return []
    samples = [
        create_sample(spec, sizes, values, argument_count)
        for sizes, entries in plans
        for values in product(
            *(
                _generate_values(parameter, sizes, choices or ())
                for parameter, choices in zip(spec.all_parameters, entries, strict=True)
            )
        )
        if not spec.constraints or spec.allows_case(sizes, values)
        for argument_count in list_argument_counts(spec)
    ]
    return samples if len(samples) <= max_count else []


def _is_discrete(parameter: Parameter) -> bool:
    if parameter.kind in ("real", "complex"):
        is_constant = parameter.lower_bound == parameter.upper_bound
        return is_constant and parameter.kind == "real" and not parameter.modifiers
    return parameter.kind != "text" and parameter.modifiers.isdisjoint(("nan", "inf"))


def _list_integers(low: float, high: float, max_count: int) -> range | None:
    """Return the integers from `low` to `high`, or None if there are more than `max_count`."""
    return range(math.ceil(low), math.floor(high) + 1) if high - low < max_count else None


def _list_entries(
    parameter: Parameter, sizes: Sizes, intervals: Mapping[str, Interval], max_count: int
) -> Sequence[float] | None:
    """Return the values that one entry of `parameter` can have, or None if they are too many."""
    if parameter.kind == "size":
        return [sizes[parameter.name]]
    if parameter.kind == "expression":
        return range(len(parameter.expressions))
    low, high = parameter.evaluate_bounds(sizes)
    if parameter.kind == "real":
        return [low]
    if not parameter.dimensions:
        low, high = max(low, intervals[parameter.name][0]), min(high, intervals[parameter.name][1])
    integers = _list_integers(low, high, _CANDIDATES_PER_CASE * max_count)
    # The zeros of a sparse matrix and a column of ones are exempt from the range.
    exempt = [n for name, n in (("sparse", 0), ("ones", 1)) if name in parameter.modifiers]
    return sorted({*integers, *exempt}) if integers and exempt else integers


def _generate_values(
    parameter: Parameter, sizes: Sizes, entries: Sequence[float]
) -> Iterator[Argument]:
    """Yield each value of `parameter` that consists of `entries` and has its structure."""
    shape = parameter.evaluate_shape(sizes)
    low, high = parameter.evaluate_bounds(sizes)
    for combination in product(entries, repeat=math.prod(shape)):
        values = np.array(combination, float).reshape(shape)
        if "ones" in parameter.modifiers:
            free = values[:, 1:]
            if not low <= 1 <= high and (free == 1).any():
                continue
        if parameter.modifiers & (STRUCTURES | {"ones"}) and not has_structure(parameter, values):
            continue
        yield create_argument(parameter, values)
