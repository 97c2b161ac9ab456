"""The clauses of `--compare`, and the names that they apply to."""

from dataclasses import dataclass
from typing import Literal, NoReturn, TypeAlias

from octave_port.errors import InputError
from octave_port.values.traversal import IndexStep, ValuePath

Form: TypeAlias = Literal["sign", "order", "span", "from 0", "within", "class", "ignored"]
Axis: TypeAlias = Literal["row", "column"]


@dataclass(frozen=True)
class Target:
    """A name in a clause, at the 0-based `column`. `R'` selects the rows of `R` for its columns."""

    path: ValuePath
    column: int
    is_transposed: bool = False

    def match_path(self, path: ValuePath) -> tuple[tuple[IndexStep, ...], int] | None:
        """Return None unless `path` is at or below this name.

        Otherwise return the struct array subscripts that the name omits, as `s.a` does for
        `s(2).a`, and the number of steps of `path` that it spans.
        """
        if path.root != self.path.root:
            return None
        omitted_steps, index = [], 0
        for step in self.path.steps:
            actual = path.steps[index] if index < len(path.steps) else None
            if isinstance(actual, IndexStep) and not (
                actual.is_cell or isinstance(step, IndexStep)
            ):
                omitted_steps.append(actual)
                index += 1
            elif step == IndexStep((0,)) and not isinstance(actual, IndexStep):
                continue  # the path into a 1 x 1 struct has no subscript
            if path.steps[index : index + 1] != (step,):
                return None
            index += 1
        return tuple(omitted_steps), index

    def covers_path(self, path: ValuePath) -> bool:
        """Return whether `path` is at or below this name."""
        return self.match_path(path) is not None


@dataclass(frozen=True)
class Clause:
    """One form and its names. `tolerance` and `is_absolute` are for within, `axis` for order."""

    form: Form
    targets: tuple[Target, ...]
    tolerance: float = 0.0
    is_absolute: bool = False
    axis: Axis | None = None


@dataclass(frozen=True)
class CompareSpec:
    """The clauses of `text`, which has single spaces."""

    text: str
    clauses: tuple[Clause, ...]


def raise_compare_error(text: str, column: int, problem: str) -> NoReturn:
    """Raise an `InputError` for `problem` that shows `text` with a caret under `column`."""
    raise InputError(f"in --compare, {problem}:\n  {text}\n  {' ' * column}^")
