"""Complete generated numbers to a sample: add texts, choose expressions and omit arguments."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from octave_port.generation.kinds.text import TextGenerator
from octave_port.spec.model import InputSpec, Sample, Sizes
from octave_port.values.arguments import Argument
from octave_port.values.model import Opaque

# Separates this random stream from the others that a seed starts.
_STREAM_KEY = 1


def needs_variables(spec: InputSpec) -> bool:
    """Return whether a sample of `spec` has values that its `case` does not show."""
    has_optional = any(parameter.is_optional for parameter in spec.parameters)
    return spec.has_expressions or bool(spec.auxiliary_parameters) or has_optional


def list_argument_counts(spec: InputSpec) -> list[int]:
    """Return the lengths that a case of `spec` can have, in ascending order."""
    counts = [index for index, parameter in enumerate(spec.parameters) if parameter.is_optional]
    return [*counts, len(spec.parameters)]


def create_sample(
    spec: InputSpec, sizes: Sizes, values: Sequence[Argument], argument_count: int
) -> Sample:
    """Return the sample with one of `values` for each of `spec.all_parameters`."""
    if not needs_variables(spec):
        return Sample(tuple(values), sizes)
    case = tuple(
        Opaque("expression") if parameter.kind == "expression" else value
        for parameter, value in zip(spec.parameters[:argument_count], values, strict=False)
    )
    names = (parameter.name for parameter in spec.all_parameters)
    return Sample(case, sizes, dict(zip(names, values, strict=True)))


class SampleBuilder:
    """Completes the samples of one check. It deals choices and argument counts in equal shares."""

    def __init__(self, spec: InputSpec, seed: int, string_literals: Sequence[str]) -> None:
        self._spec = spec
        self._rng = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=[_STREAM_KEY]))
        self._text_generator = TextGenerator(self._rng, string_literals)
        self._argument_counts = self._cycle_shuffled(list_argument_counts(spec))
        self._choices = {
            index: self._cycle_shuffled(range(len(parameter.expressions)))
            for index, parameter in enumerate(spec.all_parameters)
            if parameter.kind == "expression"
        }
        has_text = any(parameter.kind == "text" for parameter in spec.all_parameters)
        self._is_numeric = not (has_text or needs_variables(spec))

    def build_sample(
        self, sizes: Sizes, numbers: Sequence[Argument], used_index: int = -1
    ) -> Sample:
        """Return a sample with `numbers` that does not omit the argument at `used_index`."""
        if self._is_numeric:
            return Sample(tuple(numbers), sizes)
        values, parameter_count = list(numbers), len(self._spec.parameters)
        argument_count = next(self._argument_counts)
        if argument_count <= used_index < parameter_count:
            argument_count = min(n for n in list_argument_counts(self._spec) if n > used_index)
        texts: list[str] = []
        for index, parameter in enumerate(self._spec.all_parameters):
            if parameter.kind == "text":
                shape = parameter.evaluate_shape(sizes)
                length = math.prod(shape) if shape else None
                texts.append(self._text_generator.generate_text(texts, length))
                values[index] = parameter.convert_to_argument(texts[-1])
            elif index in self._choices and not argument_count <= index < parameter_count:
                values[index] = next(self._choices[index])
        return create_sample(self._spec, sizes, values, argument_count)

    def _cycle_shuffled(self, items: Sequence[int]) -> Iterator[int]:
        """Yield `items` without end, in a new random order on each pass."""
        while True:
            yield from self._rng.permutation(items).tolist()
