"""The form in which a value is compared: by its numbers, whatever its class."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np

from .conversion import Language, get_type_name, to_numeric
from .model import Array, Opaque, Value

# A numeric array, or the type name of a value that is not compared.
Comparand: TypeAlias = Array | Opaque
# The result of a Python function that returns nothing.
PYTHON_NONE = Opaque("NoneType")


@dataclass(frozen=True, slots=True)
class ExactLeaf(Opaque):
    """A leaf with no numbers to measure, such as text. It equals one with the same `key`."""

    key: Hashable = None
    # What it stands for, for reports.
    value: Value | None = field(default=None, compare=False)
    # False for empty text, and for the leaf of a container itself.
    has_content: bool = field(default=False, compare=False)


@dataclass(frozen=True, slots=True, eq=False)
class IncompatibleLeaf(Opaque):
    """Takes the position of a leaf for which the other side has another type, or nothing."""

    expected: Value | None = None
    actual: Value | None = None
    # The name of a field that only `actual` has.
    extra_field: str | None = None
    # The error that a returned function raised.
    message: str = ""

    @classmethod
    def from_values(
        cls,
        expected: Value | None,
        actual: Value | None,
        extra_field: str | None = None,
        message: str = "",
    ) -> "IncompatibleLeaf":
        """Return the leaf for `actual` in place of `expected`. None stands for no value."""
        return cls("incompatible", expected, actual, extra_field, message)


# Inside a container that is itself incompatible.
ABSENT_LEAF = IncompatibleLeaf("absent")
# In an outcome with another number of outputs.
UNPAIRED_OUTPUT = IncompatibleLeaf("unpaired")
IGNORED_LEAF = ExactLeaf("ignored")


def to_comparand(value: Value, language: Language) -> Comparand:
    """Return the numbers of `value`, an output in `language`, or an Opaque with its type name.

    Python's numbers are compared as doubles. Octave's are real if their imaginary part is zero.
    """
    if language == "octave" and isinstance(value, np.ndarray) and value.dtype.kind == "c":
        value = value if value.imag.any() else value.real
    numbers = to_numeric(value)
    if numbers is None:
        return Opaque(get_type_name(value, language))
    if language == "python" and numbers.dtype.kind != "c":
        return numbers.astype(float, copy=False)
    return numbers


def is_python_none(value: object) -> bool:
    """Return whether `value` represents Python's None."""
    return isinstance(value, Opaque) and value == PYTHON_NONE
