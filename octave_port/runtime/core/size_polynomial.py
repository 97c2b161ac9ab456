"""A declared size, such as `h*n+h-1`, evaluated exactly and matched against actual lengths."""

import math
from typing import TYPE_CHECKING, TypeAlias

from octave_port.spec.declaration import MAY_BE_ZERO_SUFFIX

if TYPE_CHECKING:
    from octave_port.spec.model import Expression

SizeBindings: TypeAlias = dict[str, int]
# A coefficient and the names that it multiplies.
_Term: TypeAlias = tuple[int, list[str]]


class SizePolynomial:
    """`offset` plus a sum of `terms`.

    If it is one name plus a constant, `solvable_name` is that name, which an actual length
    determines and which must be at least `min_value`. Otherwise `solvable_name` is empty.
    """

    def __init__(self, expression: "Expression") -> None:
        self.offset, self.min_value, self.solvable_name = 0, 1, ""
        self.terms: list[_Term] = []
        for coefficient, marked_names in _expand_terms(expression):
            names = [name.removesuffix(MAY_BE_ZERO_SUFFIX) for name in marked_names]
            if names != marked_names:
                self.min_value = 0
            if names:
                self.terms.append((coefficient, names))
            else:
                self.offset += coefficient
        match self.terms:
            case [(1, [name])]:
                self.solvable_name = name

    def bind_name(self, length: int, sizes: SizeBindings) -> None:
        """Bind `solvable_name` in `sizes` so that this equals `length`, unless it is bound."""
        if self.solvable_name and length - self.offset >= self.min_value:
            sizes.setdefault(self.solvable_name, length - self.offset)

    def evaluate_size(self, sizes: SizeBindings) -> int | None:
        """Return the value for `sizes`, or None if a name is unbound."""
        if name := self.solvable_name:
            return sizes[name] + self.offset if name in sizes else None
        try:
            return self.offset + sum(
                coefficient * math.prod(sizes[name] for name in names)
                for coefficient, names in self.terms
            )
        except KeyError:
            return None

    def is_satisfied_by(self, length: int, sizes: SizeBindings) -> bool:
        """Return whether this equals `length` for `sizes`, with its name at least `min_value`."""
        return length == self.evaluate_size(sizes) and (
            not self.solvable_name or sizes[self.solvable_name] >= self.min_value
        )


def _expand_terms(expression: "Expression") -> list[_Term]:
    """Return the terms whose sum is `expression`. The constant 0 has none."""
    # Operators are left-associative, so a loop over the left operands keeps recursion shallow.
    operations = []
    while isinstance(expression, tuple):
        symbol, expression, right = expression
        operations.append((symbol, _expand_terms(right)))
    terms: list[_Term] = []
    if isinstance(expression, str):
        terms = [(1, [expression])]
    elif expression:
        terms = [(int(expression), [])]
    for symbol, right_terms in reversed(operations):
        if symbol == "*":
            terms = [
                (left_coefficient * right_coefficient, left_names + right_names)
                for left_coefficient, left_names in terms
                for right_coefficient, right_names in right_terms
            ]
        elif symbol == "+":
            terms += right_terms
        else:
            terms += [(-coefficient, names) for coefficient, names in right_terms]
    return terms
