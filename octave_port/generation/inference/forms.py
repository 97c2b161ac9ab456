"""The model of a candidate call: a form for each argument, with concrete sizes."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, TypeAlias

from octave_port.generation.inference.evidence.model import SlotPath, Trait, Usage

# A "count" is a positive integer scalar that may be related to sizes. "labels" are integers from 1.
FormKind: TypeAlias = Literal["real", "int", "count", "labels", "bool", "complex", "text", "choice"]
Range: TypeAlias = tuple[float, float]

UNBOUNDED: Range = (-math.inf, math.inf)
# The length of every axis at first: equal lengths conform in most operations, and 3 suits `cross`.
BASE_LENGTH = 3
# The pseudo-axis whose length is `Form.value`.
VALUE_AXIS = -1
_COEFFICIENT_TRAITS = {
    Trait.DIMENSION,
    Trait.PROBABILITY,
    Trait.SCALAR,
    Trait.STEP,
    Trait.TOLERANCE,
}


@dataclass(frozen=True)
class Form:
    """One kind of value for a slot, such as a real column or one of several handles."""

    kind: FormKind = "real"
    # Empty for a scalar.
    shape: tuple[int, ...] = ()
    bounds: Range = UNBOUNDED
    # The value of an integer scalar in a trial, or the largest label.
    value: int = 0
    modifiers: tuple[str, ...] = ()
    class_name: str = ""
    # Octave expressions, for the kind "choice". A trial uses the first.
    choices: tuple[str, ...] = ()
    # An Octave expression that builds the argument, with `$` for the generated value.
    template: str = ""
    # Further generated values in `template`, which names each as `$` followed by its suffix.
    parts: tuple[tuple[str, "Form"], ...] = ()
    # The axes whose length the code or the help text states.
    fixed_axes: frozenset[int] = frozenset()

    @property
    def is_numeric(self) -> bool:
        """Whether it is a scalar or a matrix of real doubles or logicals, with no expression."""
        is_real = self.kind not in ("complex", "text", "choice")
        return is_real and len(self.shape) <= 2 and not (self.template or self.class_name)

    @property
    def is_handle(self) -> bool:
        return self.kind == "choice" and self.choices[0].startswith("@")

    @property
    def is_vector(self) -> bool:
        return len(self.shape) == 2 and 1 in self.shape

    @property
    def requires_square(self) -> bool:
        return not {"symmetric", "spd", "rotation", "orthogonal"}.isdisjoint(self.modifiers)

    def transpose(self) -> "Form":
        """Return this form, which has two axes, with them exchanged."""
        fixed_axes = frozenset(1 - axis for axis in self.fixed_axes)
        return replace(self, shape=self.shape[::-1], fixed_axes=fixed_axes)

    def list_free_axes(self) -> list[int]:
        """Return the axes whose length may vary."""
        axes = [i for i, n in enumerate(self.shape) if n > 1 and i not in self.fixed_axes]
        return [*axes, VALUE_AXIS] if self.kind in ("count", "labels") else axes

    def get_length(self, axis: int) -> int:
        return self.value if axis == VALUE_AXIS else self.shape[axis]

    def with_length(self, axis: int, length: int) -> "Form":
        if axis == VALUE_AXIS:
            return replace(self, value=length)
        return replace(self, shape=(*self.shape[:axis], length, *self.shape[axis + 1 :]))


class Alternative(NamedTuple):
    """A form, and how implausible the evidence makes it: 0 for the likeliest."""

    cost: float
    form: Form


@dataclass
class Slot:
    """An argument, or a field of a struct argument, that receives one form."""

    path: SlotPath
    # Its name in the inputs line.
    name: str
    argument_index: int
    usage: Usage
    # The traits from its usage, its description and its name.
    traits: set[Trait]
    # The symbol or number that the help text gives for each axis.
    documented_dimensions: tuple[int | str, ...] = ()
    alternatives: list[Alternative] = field(default_factory=list)

    @property
    def is_coefficient(self) -> bool:
        """Whether the evidence shows that, as a scalar, it does not stand for an array."""
        return bool(self.traits & _COEFFICIENT_TRAITS) or self.usage.default_number is not None


class Axis(NamedTuple):
    """One axis, or `VALUE_AXIS`, of the form of one slot."""

    slot_index: int
    axis: int


@dataclass(frozen=True)
class Candidate:
    """A form for each slot. A call passes only the first `argument_count` arguments."""

    forms: tuple[Form, ...]
    argument_count: int

    def with_forms(self, forms: Mapping[int, Form]) -> "Candidate":
        """Return a copy with `forms` for these slot indices."""
        return replace(self, forms=tuple(forms.get(i, form) for i, form in enumerate(self.forms)))

    def list_free_axes(self) -> list[Axis]:
        return [Axis(i, axis) for i, f in enumerate(self.forms) for axis in f.list_free_axes()]

    def get_length(self, axis: Axis) -> int:
        return self.forms[axis.slot_index].get_length(axis.axis)

    def with_lengths(self, lengths: Iterable[tuple[Axis, int]]) -> "Candidate":
        forms = list(self.forms)
        for (slot_index, axis), length in lengths:
            forms[slot_index] = forms[slot_index].with_length(axis, length)
        return replace(self, forms=tuple(forms))


def quote_text(text: str) -> str:
    """Return the Octave literal for `text`."""
    return "'" + text.replace("'", "''") + "'"


def round_up(number: float) -> float:
    """Return the smallest of 1, 2 or 5 times a power of ten that is at least `number` > 0."""
    exponent = math.floor(math.log10(number))
    bounds = (float(f"{digit}e{exponent}") for digit in (1, 2, 5, 10))
    return next(bound for bound in bounds if bound >= number * (1 - 1e-12))
