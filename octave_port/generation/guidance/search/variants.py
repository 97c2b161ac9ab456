"""Build a changed copy of a sample that is valid for its input spec."""

from collections.abc import Callable, Hashable, Mapping, Sequence

import numpy as np

from octave_port.generation.guidance.search.short_numbers import MAX_SHORT_MAGNITUDE
from octave_port.generation.kinds.classes import convert_to_doubles
from octave_port.generation.kinds.samples import create_sample
from octave_port.generation.shrinking.arrays import crop_array
from octave_port.generation.shrinking.proposals import (
    fit_argument,
    list_used_indices,
    list_variable_values,
)
from octave_port.generation.sizes import count_case_elements
from octave_port.spec.limits import MAX_INTEGER_BOUND
from octave_port.spec.model import InputSpec, Sample, Sizes
from octave_port.values.model import Array

# A size grows until a case has this many elements: past a threshold of 10,000 on a length.
_MAX_ELEMENTS = 25_000


class InputSpace:
    """The samples of `spec`. A variant is None if invalid, and its expressions are unevaluated."""

    def __init__(self, spec: InputSpec, literals: Sequence[float]) -> None:
        self.spec, self.parameters, self.literals = spec, spec.all_parameters, tuple(literals)
        # An unbounded value may be a count, so it grows no further than a literal suggests.
        self._max_magnitude = max([MAX_SHORT_MAGNITUDE, *(4 * abs(n) for n in literals)])
        self._max_magnitude = min(self._max_magnitude, MAX_INTEGER_BOUND)

    def list_arrays(self, sample: Sample) -> list[Array]:
        """Return each generated value of `sample` as doubles, which must not be modified."""
        return list(map(convert_to_doubles, list_variable_values(sample, self.spec)))

    def list_variable_indices(self, sample: Sample) -> list[int]:
        """Return the indices of the parameters that reach the call of `sample`, except sizes."""
        indices = list_used_indices(sample, self.spec)
        return [index for index in indices if self.parameters[index].kind != "size"]

    def get_bounds(self, sample: Sample, index: int) -> tuple[float, float]:
        """Return finite bounds for the elements of parameter `index`."""
        low, high = self.parameters[index].evaluate_bounds(sample.sizes or {})
        if low == -np.inf:
            low = min(high, 0) - self._max_magnitude
        return low, max(low, 0) + self._max_magnitude if high == np.inf else high

    def build_key(self, sample: Sample) -> Hashable:
        """Return a key that is equal for samples with the same generated values."""
        return len(sample.case), *((a.shape, a.tobytes()) for a in self.list_arrays(sample))

    def replace_arrays(self, sample: Sample, arrays: Mapping[int, Array]) -> Sample | None:
        """Return `sample` with `arrays`, by parameter index, rounded and clipped as declared."""
        return self._fit_sample(sample, sample.sizes or {}, arrays)

    def shorten_values(
        self, sample: Sample, shorten: Callable[[Array, float, float], Array]
    ) -> Sample:
        """Return `sample` with `shorten` applied to each numeric parameter that allows it."""
        arrays = self.list_arrays(sample)
        changes = {}
        for index in self.list_variable_indices(sample):
            if self.parameters[index].kind in ("real", "int", "complex"):
                values, bounds = np.atleast_1d(arrays[index]), self.get_bounds(sample, index)
                parts = np.ascontiguousarray(values).view(float)
                changes[index] = shorten(parts, *bounds).view(values.dtype)
                changes[index] = changes[index].reshape(arrays[index].shape)
        if variant := self.replace_arrays(sample, changes):
            return variant
        for index, array in changes.items():
            sample = self.replace_arrays(sample, {index: array}) or sample
        return sample

    def resize_sample(self, sample: Sample, name: str, size: int) -> Sample | None:
        """Return `sample` with `size` for `name`, and for other sizes too if they depend on it."""
        if not 0 <= size <= _MAX_ELEMENTS:
            return None
        old = sample.sizes or {}
        shifted = {key: value + size - old[name] for key, value in old.items()}
        tied = {key: size if value == old[name] else value for key, value in old.items()}
        for sizes in ({**old, name: size}, tied, shifted):
            is_allowed = self.spec.allows_sizes(sizes)
            if is_allowed and count_case_elements(self.spec, sizes) <= _MAX_ELEMENTS:
                arrays = self.list_arrays(sample)
                return self._fit_sample(sample, sizes, self._resize_arrays(arrays, sizes))
        return None

    def _resize_arrays(self, arrays: Sequence[Array], sizes: Sizes) -> dict[int, Array]:
        resized = {}
        for index, (parameter, array) in enumerate(zip(self.parameters, arrays, strict=True)):
            shape = parameter.evaluate_shape(sizes) or array.shape
            resized[index] = crop_array(array, shape, 0)
        return resized

    def _fit_sample(
        self, sample: Sample, sizes: Sizes, arrays: Mapping[int, Array]
    ) -> Sample | None:
        values = list(list_variable_values(sample, self.spec))
        is_resized = sizes != (sample.sizes or {})
        for index, array in arrays.items():
            argument = fit_argument(self.parameters[index], sizes, array, is_resized)
            if argument is None:
                return None
            values[index] = argument
        if self.spec.constraints and not self.spec.allows_case(sizes, values):
            return None
        return create_sample(self.spec, sizes, values, len(sample.case))
