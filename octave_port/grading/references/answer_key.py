"""The cases that every submission gets, with the reference's outputs and the rubric."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from octave_port.grading.assignment import Rubric
from octave_port.grading.conventions import list_conventions
from octave_port.grading.loader.conventions import VectorConvention
from octave_port.grading.references.reference_runner import ReferenceRunner
from octave_port.recording.model import Observation, Recording
from octave_port.values.arguments import Case
from octave_port.values.codec import encode_values
from octave_port.values.model import Array
from octave_port.values.traversal import count_elements
from octave_port.verification.tolerance.fixed import FixedTolerance

# Wide enough for any correct method on well-conditioned cases, which are the only ones graded.
GRADING_TOLERANCE = FixedTolerance(1e-8)
# On the same scale: the most that the reference's own output may vary on a graded case.
MAX_REFERENCE_VARIATION = GRADING_TOLERANCE.relative_tolerance / 10


@dataclass(frozen=True)
class FunctionKey:
    """The part of an answer key that is about one function."""

    rubric: Rubric
    recording: Recording

    @property
    def observations(self) -> Sequence[Observation]:
        return self.recording.observations

    @cached_property
    def cases(self) -> list[Case]:
        return [observation.case for observation in self.observations]

    @cached_property
    def element_counts(self) -> list[int]:
        """Return the number of elements in the arguments and outputs of each case."""
        return [count_elements((*o.case, *o.outcome.comparands)) for o in self.observations]

    @cached_property
    def max_case_size(self) -> int:
        """Return the most elements in one case, or the largest integer argument if that is more."""
        integers = (abs(value) for case in self.cases for value in case if isinstance(value, int))
        return max([*self.element_counts, *integers])

    @cached_property
    def _nonsingleton_axes(self) -> list[set[int]]:
        """Return for each argument the axes that are longer than 1 in any case."""
        return [
            {axis for value in values for axis, length in enumerate(np.shape(value)) if length > 1}
            for values in zip(*self.cases, strict=True)
        ]

    @cached_property
    def is_vector(self) -> list[bool]:
        return [len(axes) == 1 for axes in self._nonsingleton_axes]

    @cached_property
    def conventions(self) -> list[VectorConvention]:
        integer_indices = tuple(
            index
            for index, values in enumerate(zip(*self.cases, strict=True))
            if all(map(_is_integer_valued_array, values))
        )
        return list_conventions(self.is_vector, integer_indices)

    def orient_argument(self, index: int, array: Array) -> Array:
        """Return `array`, from Python, in the orientation of the reference's argument `index`."""
        if not (self.is_vector[index] and 1 in array.shape):
            return array
        return array.reshape((-1, 1) if self._nonsingleton_axes[index] == {0} else (1, -1))


def _is_integer_valued_array(value: object) -> bool:
    """Return whether `value` is an array of floats that are all integers."""
    is_float_array = isinstance(value, np.ndarray) and value.ndim and value.dtype.kind == "f"
    return bool(is_float_array) and not np.any(np.asarray(value) % 1)


@dataclass(frozen=True)
class AnswerKey:
    functions: dict[str, FunctionKey]
    scored_names: Sequence[str]
    # None in a student's self-check.
    references: ReferenceRunner | None = None
    # By (function, helper): whether the helper's reference passes the function's cases.
    equivalence_cache: dict[tuple[str, str], bool] = field(default_factory=dict)

    @property
    def fingerprint(self) -> str:
        """Return a digest that changes with any rubric, reference, case or expected output."""
        digest = hashlib.sha256(ascii(self.scored_names).encode())
        for key in self.functions.values():
            digest.update(f"{key.rubric.model_dump_json()}{key.recording.fingerprint}".encode())
            values = [v for o in key.observations for v in (*o.case, *o.outcome.comparands)]
            digest.update(encode_values(values))
        return digest.hexdigest()
