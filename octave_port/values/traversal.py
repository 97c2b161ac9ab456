"""Traversal of nested values, and the paths that locate their leaves."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

from numpy import asarray, ndarray

from .formatting import format_value
from .model import (
    KEYS_PER_OUTPUT,
    Array,
    CellArray,
    CharArray,
    FunctionHandle,
    SampledFunction,
    Shape,
    SparseMatrix,
    Struct,
    Value,
)

_SCALAR_TYPES = frozenset({float, int, bool})


@dataclass(frozen=True, slots=True)
class FieldStep:
    """Selects the field `name` of a struct."""

    name: str

    def __str__(self) -> str:
        if self.name.isascii() and self.name.isidentifier():
            return f".{self.name}"
        quoted_name = self.name.replace("'", "''")
        return f".('{quoted_name}')"


@dataclass(frozen=True, slots=True)
class IndexStep:
    """Selects an element, or a cell's content. `subscripts` count from 0 and print from 1."""

    subscripts: tuple[int, ...]
    is_cell: bool = False

    @classmethod
    def from_linear_index(cls, index: int, shape: Shape, is_cell: bool = False) -> "IndexStep":
        """Return the step to the column-major `index` of `shape`: one subscript for a vector."""
        if not shape or math.prod(shape) in shape[:2]:
            return cls((index,), is_cell)
        subscripts = []
        for size in shape:
            index, subscript = divmod(index, size)
            subscripts.append(subscript)
        return cls(tuple(subscripts), is_cell)

    def __str__(self) -> str:
        text = ",".join(str(subscript + 1) for subscript in self.subscripts)
        return f"{{{text}}}" if self.is_cell else f"({text})"


@dataclass(frozen=True, slots=True)
class CallStep:
    """Selects the result of the call `key` of a returned function."""

    key: int
    arguments: tuple[Value, ...] = field(compare=False)

    @property
    def output_index(self) -> int:
        return self.key // KEYS_PER_OUTPUT

    def format_output(self) -> str:
        """Return the suffix that names the output, which is empty for the first one."""
        return f"[output {self.output_index + 1}]" if self.output_index else ""

    def __str__(self) -> str:
        return f"({', '.join(map(format_value, self.arguments))}){self.format_output()}"


@dataclass(frozen=True, slots=True)
class ValuePath:
    """A location inside the value named `root`. It prints as in `out1.weights{3}` or `s(2).a`."""

    root: str
    steps: tuple[FieldStep | IndexStep | CallStep, ...] = ()

    def add_step(self, step: FieldStep | IndexStep | CallStep) -> "ValuePath":
        """Return a new path that is this one followed by `step`."""
        return ValuePath(self.root, (*self.steps, step))

    def merge_indices(self) -> str:
        """Return the path with `:` for every index and call, as in `out.weights{:}`."""
        return self.root + "".join(
            str(step)
            if isinstance(step, FieldStep)
            else f"(:){step.format_output()}"
            if isinstance(step, CallStep)
            else "{:}"
            if step.is_cell
            else "(:)"
            for step in self.steps
        )

    def __str__(self) -> str:
        return self.root + "".join(map(str, self.steps))


def iterate_leaves(value: Value, path: ValuePath) -> Iterator[tuple[ValuePath, Value]]:
    """Yield the path and value of each leaf of `value`, which is at `path`, in column-major order.

    A leaf is any value with no elements or fields to descend into, so an empty container is one,
    and so is a function handle.
    """
    if isinstance(value, CellArray) and value.items:
        for index, item in enumerate(value.items):
            step = IndexStep.from_linear_index(index, value.shape, is_cell=True)
            yield from iterate_leaves(item, path.add_step(step))
    elif isinstance(value, Struct) and any(value.fields.values()):
        for index in range(math.prod(value.shape)):
            step = IndexStep.from_linear_index(index, value.shape)
            element_path = path if value.is_scalar else path.add_step(step)
            for name, values in value.fields.items():
                yield from iterate_leaves(values[index], element_path.add_step(FieldStep(name)))
    else:
        yield path, value


def list_numeric_arrays(values: Iterable[object]) -> list[Array]:
    """Return the numbers in `values` at any depth, with those that a handle captures."""
    arrays = []
    for value in values:
        match value:
            case ndarray() | float() | int() | complex():
                arrays.append(asarray(value))
            case SparseMatrix():
                arrays.append(value.data)
            case CellArray():
                arrays += list_numeric_arrays(value.items)
            case Struct():
                arrays += list_numeric_arrays(chain.from_iterable(value.fields.values()))
            case FunctionHandle():
                arrays += list_numeric_arrays(value.captured_variables.values())
    return arrays


def count_elements(values: Iterable[object]) -> int:
    """Return the number of elements in `values`, at any depth. A Python scalar counts as 1."""
    count = 0
    for value in values:
        if type(value) is ndarray:
            count += value.size
        elif type(value) in _SCALAR_TYPES:
            count += 1
        else:
            count += _count_nested_elements(value)
    return count


def _count_nested_elements(value: object) -> int:
    """Return the number of elements stored in `value`, of any type."""
    match value:
        case CharArray():
            return value.codes.size
        case SparseMatrix():
            return value.data.size
        case CellArray():
            return count_elements(value.items)
        case Struct():
            return sum(map(count_elements, value.fields.values()))
        case FunctionHandle():
            return 1 + count_elements(value.captured_variables.values())
        case SampledFunction():
            return count_elements(call.result for call in value.calls.values())
    return getattr(value, "size", 1)
