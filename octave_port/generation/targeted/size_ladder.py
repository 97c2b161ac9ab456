"""Generate a few cases of geometrically increasing size, as far as a budget of work allows."""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import cycle
from typing import TypeAlias

import numpy as np

from octave_port.generation.distributions import (
    DrawContext,
    generate_default_values,
    generate_small_integers,
)
from octave_port.generation.limits import LARGE_CASE_ELEMENTS
from octave_port.generation.sizes import MAX_RANDOM_LENGTH, count_case_elements
from octave_port.generation.targeted.drawing import SampleDrawer
from octave_port.generation.targeted.size_axes import SizeAxis
from octave_port.generation.targeted.work import GrowthModel, WorkMeter
from octave_port.spec.model import Sample
from octave_port.values.model import Array

# Evaluates the expressions of each sample, and gives None where one fails.
CompleteSamples: TypeAlias = Callable[[Sequence[Sample]], Sequence[Sample | None]]

# Without a declared bound: past 4096 for a vector, and past 1024 rows of a few columns.
UNBOUNDED_LENGTH, UNBOUNDED_ELEMENTS = 5000, 8000
# More elements are allowed to get past 128 x 128, up to this many times as many.
_MIN_UNBOUNDED_LENGTH, _MAX_ELEMENT_FACTOR = 130, 5
# A larger case has short binary fractions, which keep a recording small.
_MAX_REAL_ELEMENTS, _SHORT_FRACTION_BITS = 1000, 5
# The work of the largest case of an axis, about 30 ms. The smaller ones add about half of it.
WORK_BUDGET = 20_000
# A function that is slow even on small cases gets the work of this many of them instead.
_SMALL_CASES_PER_BUDGET = 10
# A declared bound or a number in the code is specific evidence, and is worth this many budgets.
_DECLARED_BUDGET_FACTOR = 5
# An axis has one length for each doubling, within these bounds. Closer lengths add only bytes.
_MIN_LENGTH_COUNT, _MAX_LENGTH_COUNT = 3, 5
# The multiples of its smallest length at which the work along an axis is measured.
_PILOT_FACTORS = (1, 2, 4)
_MIN_PILOT_LENGTH = 4
# Real numbers show loss of accuracy. Integers have ties, and sums without rounding error.
_DISTRIBUTIONS = (generate_default_values, generate_small_integers)


class SizeLadder:
    def __init__(
        self, drawer: SampleDrawer, meter: WorkMeter, complete_samples: CompleteSamples
    ) -> None:
        self._drawer, self._meter, self._complete_samples = drawer, meter, complete_samples

    def generate_samples(self, axes: Sequence[SizeAxis], lengths: Sequence[int]) -> list[Sample]:
        """Return the samples of every axis, not yet complete, with any affordable of `lengths`."""
        axes = [axis for axis in axes if axis.upper_bound > min([MAX_RANDOM_LENGTH, *lengths])]
        models = self._fit_models(dict(enumerate(axes)), 1)
        # A function may reject small sizes, so the remaining axes get larger pilot cases.
        remaining = {index: axis for index, axis in enumerate(axes) if index not in models}
        models |= self._fit_models(remaining, _PILOT_FACTORS[-1])
        samples = []
        for index, model in models.items():
            if not np.isfinite(model.terms).all():
                continue
            axis = axes[index]
            small_work = model.predict_work(model.size / _PILOT_FACTORS[-1])
            budget = max(WORK_BUDGET, _SMALL_CASES_PER_BUDGET * small_work)
            chosen = _list_ladder_lengths(axis, model, budget)
            if len(axis.names) == 1:
                chosen += _select_affordable(axis, model, lengths, _DECLARED_BUDGET_FACTOR * budget)
            for length, distribution in zip(dict.fromkeys(chosen), cycle(_DISTRIBUTIONS)):
                if sizes := axis.find_sizes(length):
                    is_large = count_case_elements(axis.spec, sizes) > _MAX_REAL_ELEMENTS
                    if is_large and distribution is generate_default_values:
                        distribution = _generate_short_values
                    samples.append(self._drawer.draw_sample(sizes, distribution, count_seed=index))
        return list(filter(None, samples))

    def _fit_models(self, axes: dict[int, SizeAxis], scale: int) -> dict[int, GrowthModel]:
        """Return, by index, the model of each axis on whose pilot cases the reference returns."""
        pilots: list[tuple[int, int, Sample]] = []
        for index, axis in axes.items():
            smallest = max(_MIN_PILOT_LENGTH, *(axis.base_sizes[name] for name in axis.names))
            smallest = min(
                scale * smallest, int(min(axis.upper_bound, 2**31)) // _PILOT_FACTORS[-1]
            )
            for length in (smallest * factor for factor in _PILOT_FACTORS):
                sizes = axis.find_sizes(length)
                if not sizes or axis.count_elements(length) > LARGE_CASE_ELEMENTS:
                    break
                for distribution in _DISTRIBUTIONS:
                    if sample := self._drawer.draw_sample(sizes, distribution, count_seed=index):
                        pilots.append((index, length, sample))
        completed = self._complete_samples([sample for _, _, sample in pilots])
        measurements = iter(self._meter.measure_samples(list(filter(None, completed))))
        terms_by_axis: dict[int, dict[int, Array]] = {index: {} for index in axes}
        for (index, length, _), sample in zip(pilots, completed, strict=True):
            if sample and (terms := next(measurements)) is not None:
                by_length = terms_by_axis[index]
                by_length[length] = np.maximum(terms, by_length.get(length, 0))
        return {
            index: GrowthModel.from_measurements(list(by_length), list(by_length.values()))
            for index, by_length in terms_by_axis.items()
            if len(by_length) == len(_PILOT_FACTORS)
        }


def _generate_short_values(context: DrawContext) -> Array:
    """Return default values as odd multiples of a small power of two, which `round` never ties."""
    width = min(context.high - context.low, 1) or 1
    step = 2.0 ** math.floor(math.log2(width) - _SHORT_FRACTION_BITS)
    values = generate_default_values(context)
    with np.errstate(all="ignore"):
        rounded = (np.floor(values / step) + 0.5) * step
    return np.where((context.low <= rounded) & (rounded <= context.high), rounded, values)


def _list_ladder_lengths(axis: SizeAxis, model: GrowthModel, budget: float) -> list[int]:
    """Return lengths in geometric progression, from the largest affordable one downward."""
    if is_bounded := math.isfinite(axis.upper_bound):
        max_length, max_elements = (
            int(min(axis.upper_bound, LARGE_CASE_ELEMENTS)),
            LARGE_CASE_ELEMENTS,
        )
    else:
        max_length = max(UNBOUNDED_LENGTH, model.size)
        min_elements = int(axis.count_elements(_MIN_UNBOUNDED_LENGTH))
        min_elements = min(min_elements, _MAX_ELEMENT_FACTOR * UNBOUNDED_ELEMENTS)
        max_elements = max(UNBOUNDED_ELEMENTS, min_elements, int(axis.count_elements(model.size)))
    if is_bounded and model.predict_work(max_length) <= _DECLARED_BUDGET_FACTOR * budget:
        budget *= _DECLARED_BUDGET_FACTOR
    find_limit = partial(bisect_right, range(1, max_length + 1))
    top = find_limit(budget, key=model.predict_work)
    if axis.count_elements(top) > max_elements:
        top = find_limit(max_elements, hi=top, key=axis.count_elements)
    # The interval of a strict inequality includes its bound.
    top -= not axis.find_sizes(top)
    if top <= MAX_RANDOM_LENGTH:
        return []
    doubling_count = int(math.log2(top / MAX_RANDOM_LENGTH))
    length_count = min(max(doubling_count, _MIN_LENGTH_COUNT), _MAX_LENGTH_COUNT)
    lengths = np.geomspace(top, MAX_RANDOM_LENGTH, length_count, endpoint=False)
    # A transform or a divide-and-conquer method may accept only a power of two.
    return [*np.rint(lengths).astype(int).tolist(), 2 ** int(math.log2(top))]


def _select_affordable(
    axis: SizeAxis, model: GrowthModel, lengths: Sequence[int], budget: float
) -> Iterator[int]:
    """Yield each of `lengths`, in their order of priority, whose work is left in `budget`."""
    for length in lengths:
        work = model.predict_work(length)
        if work <= budget and 0 < axis.count_elements(length) <= LARGE_CASE_ELEMENTS:
            budget -= work
            yield length
