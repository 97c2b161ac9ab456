"""Random changes of a sample, for the conditions that have no usable slope."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from octave_port.generation.argument_values import StructureError, generate_arguments
from octave_port.generation.distributions import ALL_DISTRIBUTIONS
from octave_port.generation.guidance.search.variants import InputSpace
from octave_port.generation.kinds.classes import convert_to_doubles
from octave_port.generation.kinds.samples import create_sample, list_argument_counts
from octave_port.generation.kinds.text import ALPHABET, TextGenerator
from octave_port.generation.shrinking.proposals import list_variable_values
from octave_port.generation.shrinking.readable_arrays import propose_readable_arrays
from octave_port.generation.structures.groups import ORTHOGONAL_STRUCTURES, STRUCTURES
from octave_port.spec.model import Parameter, Sample
from octave_port.values.model import Array

# The probability of each further change to the same sample.
_REPEAT_PROBABILITY = 0.35
# How often a change is to a size, and to the number of arguments.
_RESIZE_PROBABILITY, _ARGUMENT_COUNT_PROBABILITY = 0.2, 0.05
# The exponents of a random step, relative to the magnitude of the value.
_STEP_EXPONENTS = (-2.5, 0.5)
# The fractions of the elements of an array that one change affects. At least one always does.
_DENSITIES = (0, 0, 0.3, 0.7, 1)
# The structures that code tests for in a square matrix that is declared without one.
_SQUARE_STRUCTURES = ("orthogonal", "rotation", "symmetric", "spd")
_MAX_TEXT_LENGTH = 2000

Item = TypeVar("Item")


class Mutator:
    """Changes samples of `space` at random. Each result is valid, or None."""

    def __init__(
        self, space: InputSpace, rng: np.random.Generator, string_literals: Sequence[str]
    ) -> None:
        self._space, self._rng = space, rng
        self._text_generator = TextGenerator(rng, string_literals)

    def mutate_sample(self, sample: Sample, threshold: float | None = None) -> Sample | None:
        """Return a variant of `sample`. `threshold` is a number that may be worth inserting."""
        constants = [0.0, 1.0, *self._space.literals] if threshold is None else [threshold]
        variant = self._change_sample(sample, constants)
        while variant and self._rng.random() < _REPEAT_PROBABILITY:
            variant = self._change_sample(variant, constants) or variant
        return variant

    def combine_samples(
        self, sample: Sample, donor: Sample, indices: Sequence[int]
    ) -> Iterator[Sample | None]:
        """Yield `sample` with each of the parameters `indices` of `donor` that has its shape."""
        arrays, donated = self._space.list_arrays(sample), self._space.list_arrays(donor)
        for index in indices:
            has_shape = bool(self._space.parameters[index].dimensions)
            is_compatible = not has_shape or arrays[index].shape == donated[index].shape
            if is_compatible and not np.array_equal(arrays[index], donated[index]):
                yield self._space.replace_arrays(sample, {index: donated[index]})

    def list_unusual_indices(self, sample: Sample, others: Sequence[Sample]) -> list[int]:
        """Return the parameters of `sample` whose value is that of at most one of `others`."""
        arrays, rows = self._space.list_arrays(sample), list(map(self._space.list_arrays, others))
        return [
            index
            for index in self._space.list_variable_indices(sample)
            if sum(np.array_equal(row[index], arrays[index]) for row in rows) <= 1
        ]

    def _choose_item(self, items: Sequence[Item]) -> Item:
        return items[int(self._rng.integers(len(items)))]

    def _change_sample(self, sample: Sample, constants: Sequence[float]) -> Sample | None:
        space, rng = self._space, self._rng
        indices, counts = space.list_variable_indices(sample), list_argument_counts(space.spec)
        constant = self._choose_item(constants)
        if sample.sizes and (not indices or rng.random() < _RESIZE_PROBABILITY):
            name, size = self._choose_item(list(sample.sizes.items()))
            sizes = [size - 1, size + 1, 2 * size, int(constant), int(constant) + 1]
            size = self._choose_item([*sizes, *sample.sizes.values()])
            return space.resize_sample(sample, name, size)
        if not indices or (len(counts) > 1 and rng.random() < _ARGUMENT_COUNT_PROBABILITY):
            values = list_variable_values(sample, space.spec)
            return create_sample(space.spec, sample.sizes or {}, values, self._choose_item(counts))
        index, arrays = self._choose_item(indices), space.list_arrays(sample)
        parameter = space.parameters[index]
        if parameter.kind == "expression":
            array = np.asarray(rng.integers(len(parameter.expressions)))
        elif parameter.kind == "text":
            array = self._change_text(parameter, arrays, arrays[index], constant)
        else:
            try:
                array = self._change_numbers(sample, index, arrays, constant)
            except StructureError:
                return None
        return space.replace_arrays(sample, {index: array})

    def _change_text(
        self, parameter: Parameter, arrays: Sequence[Array], codes: Array, constant: float
    ) -> Array:
        """Return a text like another of the sample, of a new length, or with new characters."""
        texts = [
            array.astype(np.uint8).tobytes().decode()
            for other, array in zip(self._space.parameters, arrays, strict=True)
            if other.kind == "text"
        ]
        own_text = codes.astype(np.uint8).tobytes().decode()
        length = min(max(int(constant) + int(self._rng.integers(2)), 0), _MAX_TEXT_LENGTH)
        offset = int(self._rng.integers(len(own_text) + 1))
        other_text = self._text_generator.generate_text(texts)
        text = self._choose_item(
            [
                other_text,
                own_text[:offset] + other_text + own_text[offset:],
                own_text[:offset] + self._choose_item(ALPHABET) + own_text[offset + 1 :],
                own_text[:offset] + own_text[offset + 1 :],
                ((own_text or "a") * length)[:length],
            ]
        )
        if parameter.dimensions:
            text = (text + own_text)[: codes.size]
        return np.array([list(text.encode())], float)

    def _change_numbers(
        self, sample: Sample, index: int, arrays: Sequence[Array], constant: float
    ) -> Array:
        """Return new values for the numeric parameter `index`. Raises StructureError."""
        parameter, array, rng = self._space.parameters[index], arrays[index], self._rng
        sizes, (low, high) = sample.sizes or {}, self._space.get_bounds(sample, index)

        def draw_values(source: Parameter = parameter) -> Array:
            distribution, literals = self._choose_item(ALL_DISTRIBUTIONS), self._space.literals
            values = generate_arguments(source, sizes, distribution, rng, 1, literals)[0]
            return convert_to_doubles(values)

        def choose_readable_array() -> Array:
            return self._choose_item([array, *propose_readable_arrays(parameter, array, sizes)])

        if parameter.modifiers & ORTHOGONAL_STRUCTURES or not array.size:
            return self._choose_item([draw_values, choose_readable_array])()

        def step_values() -> Array:
            scale = np.abs(array) if rng.random() < 0.5 else min(high - low, 10)
            steps = scale * 10 ** rng.uniform(*_STEP_EXPONENTS) * rng.normal(size=array.shape)
            if parameter.kind in ("int", "bool"):
                steps = np.copysign(np.ceil(np.abs(steps)), steps)
            return np.asarray(array + steps)

        def copy_values() -> Array:
            """Return another parameter of the same shape, or one element of any parameter."""
            other = self._choose_item(arrays).real
            if other.shape == array.shape and other is not array:
                return other
            return np.asarray(self._choose_item(other.ravel().tolist() or [0.0]))

        changes: list[Callable[[], Array | float]] = [
            *[step_values] * 8,
            draw_values,
            copy_values,
            lambda: constant + self._choose_item((0, 0, 1, -1)),
            lambda: array + constant * self._choose_item((1, -1)),
            lambda: array * self._choose_item((-1, 0, 0.5, 2, 10)),
        ]
        if np.isfinite(bound := self._choose_item(parameter.evaluate_bounds(sizes))):
            changes.append(lambda: bound + (array - bound) * self._choose_item((0, 0.125, 0.5)))
        is_changed = rng.random(array.shape) < self._choose_item(_DENSITIES)
        is_changed = is_changed | (np.arange(array.size) == rng.integers(array.size)).reshape(
            array.shape
        )
        if array.size > 1 and rng.random() < 0.5:
            is_changed = np.ones(array.shape, bool)
            changes = [copy_values, lambda: np.abs(array), lambda: self._sort_values(array)]
            changes.append(lambda: -np.abs(array))
            if parameter.modifiers & STRUCTURES:
                changes.append(choose_readable_array)
            if array.shape == (len(array), len(array)):
                modifiers = frozenset({self._choose_item(_SQUARE_STRUCTURES)})
                structured = replace(parameter, modifiers=modifiers)
                changes += [lambda: draw_values(structured)] * 3 + [lambda: np.eye(len(array))]
        values = np.where(is_changed, self._choose_item(changes)(), array)
        is_allowed = np.isfinite(values) | ("nan" in parameter.modifiers) & np.isnan(values)
        is_allowed |= ("inf" in parameter.modifiers) & np.isinf(values)
        is_allowed &= ~np.isfinite(values) | (np.abs(values) <= max(-low, high))
        return np.where(is_allowed, values, array)

    def _sort_values(self, array: Array) -> Array:
        return np.sort(array, axis=None)[:: self._choose_item((1, -1))].reshape(array.shape)
