"""The types that represent every Octave value, and the limits on their size.

A numeric or logical value is a NumPy array whose dtype is its Octave class. A value that comes from
Python keeps its number of dimensions; Octave sees a 0-d one as 1 x 1 and a 1-D one as a column.
"""

import math
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Shape: TypeAlias = tuple[int, ...]

# octave_port_encode.m repeats these limits.
# Half of NumPy's limit, which leaves room for the axes that stacking adds.
MAX_DIMENSIONS = 32
# Levels of nested containers. Recursion over a value stays far below Python's recursion limit.
MAX_DEPTH = 32
# Elements of one array: 2 GiB of doubles.
MAX_ELEMENTS = 2**28
# Values in one message, nested ones included. Each costs about 200 bytes as a Python object.
MAX_VALUES = 2**22
# Rows or columns of a sparse matrix. Its compressed form allocates one index for each column.
MAX_SPARSE_DIMENSION = 2**26
# Follows the class name of an Opaque that replaces a value because of its size.
# octave_port_omit_values.m repeats it.
OVERSIZED_SUFFIX = " above the size limit"

# The Octave class of each dtype that an array value may have.
CLASS_NAMES: dict[np.dtype[Any], str] = {
    np.dtype(np.float64): "double",
    np.dtype(np.complex128): "double",
    np.dtype(np.float32): "single",
    np.dtype(np.complex64): "single",
    np.dtype(np.bool_): "logical",
    **{
        np.dtype(name): name
        for name in ("int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64")
    },
}


@dataclass(frozen=True, slots=True, eq=False)
class CharArray:
    """A char array. `codes` holds Octave's bytes as uint8, in any shape.

    `python_type`, here and in the containers, is the name of the Python type that the value was
    converted from, for messages. It is empty for a value from Octave.
    """

    codes: Array
    python_type: str = ""

    @classmethod
    def from_text(cls, text: str, python_type: str = "") -> "CharArray":
        """Return `text` as a row of UTF-8 bytes, or as 0 x 0 if it is empty, like Octave's ''."""
        codes = np.frombuffer(text.encode(errors="replace"), np.uint8)
        return cls(codes.reshape((1, -1) if text else (0, 0)), python_type)

    @property
    def shape(self) -> Shape:
        return self.codes.shape

    @property
    def is_text(self) -> bool:
        """Return whether this is one row or 0 x 0, the shapes that a `str` represents."""
        return self.shape in ((1, self.codes.size), (0, 0))

    @property
    def text(self) -> str:
        """Return the bytes in column-major order as UTF-8, with U+FFFD for invalid ones."""
        return self.codes.tobytes("F").decode(errors="replace")


@dataclass(frozen=True, slots=True, eq=False)
class CellArray:
    """A cell array. `items` holds its elements in column-major order."""

    shape: Shape
    items: tuple["Value", ...]
    python_type: str = ""

    def __post_init__(self) -> None:
        if len(self.items) != math.prod(self.shape):
            raise ValueError(f"a cell array of shape={self.shape} has {len(self.items)} items")


@dataclass(frozen=True, slots=True, eq=False)
class Struct:
    """A struct array. `fields` maps each name, in order, to its values in column-major order."""

    shape: Shape
    fields: dict[str, tuple["Value", ...]]
    python_type: str = ""

    def __post_init__(self) -> None:
        for name, values in self.fields.items():
            if len(values) != math.prod(self.shape):
                raise ValueError(
                    f"field {name!r} of a struct of shape={self.shape} has {len(values)} values"
                )

    @property
    def is_scalar(self) -> bool:
        return math.prod(self.shape) == 1


@dataclass(frozen=True, slots=True, eq=False)
class SparseMatrix:
    """A sparse matrix, as its stored entries in column-major order with no duplicates.

    `rows` and `columns` are int64 indices from 0. `data` is float64, complex128 or bool.
    """

    shape: tuple[int, int]
    rows: Array
    columns: Array
    data: Array

    @classmethod
    def from_dense(cls, array: Array) -> "SparseMatrix":
        """Return the nonzero entries of the two-dimensional `array`."""
        columns, rows = np.nonzero(array.T)
        return cls((array.shape[0], array.shape[1]), rows, columns, array[rows, columns])


@dataclass(frozen=True, slots=True, eq=False)
class FunctionHandle:
    """A function handle as data: its `text`, such as `@sin` or `@(x) x + c`, and its variables."""

    text: str
    captured_variables: dict[str, "Value"] = field(default_factory=dict)


# The key of each further output of a handle's call is this much above that of the one before.
KEYS_PER_OUTPUT = 1000


@dataclass(frozen=True, slots=True, eq=False)
class SampledCall:
    """One call of a returned function: its `result`, or None and the error's `message`.

    The result is one output of an Octave handle, or all that a Python callable returns.
    """

    arguments: tuple["Value", ...]
    result: "Value | None"
    message: str = ""


@dataclass(frozen=True, slots=True, eq=False)
class SampledFunction:
    """A function handle or a Python callable that was returned, represented by calls of it.

    A key of `calls` selects the same arguments in both languages, and the corresponding arguments
    in a perturbed copy of the case. `text` describes the function in reports.
    """

    text: str
    calls: dict[int, SampledCall]


@dataclass(frozen=True, slots=True)
class Opaque:
    """An object, or a value past the limits, of which only the class or type name is known."""

    class_name: str


Value: TypeAlias = (
    Array
    | CharArray
    | CellArray
    | Struct
    | SparseMatrix
    | FunctionHandle
    | SampledFunction
    | Opaque
)


def get_class_name(value: Value) -> str:
    """Return what Octave's `class` returns for `value`."""
    match value:
        case np.ndarray():
            return CLASS_NAMES[value.dtype]
        case SparseMatrix():
            return CLASS_NAMES[value.data.dtype]
        case CharArray():
            return "char"
        case CellArray():
            return "cell"
        case Struct():
            return "struct"
        case FunctionHandle() | SampledFunction():
            return "function_handle"
        case Opaque():
            return value.class_name


def is_shape_within_limits(shape: Shape, max_elements: int = MAX_ELEMENTS) -> bool:
    """Return whether `shape` is within MAX_DIMENSIONS and `max_elements`.

    A size of 0 counts as 1, because a reduction over that axis allocates all the others.
    """
    return len(shape) <= MAX_DIMENSIONS and math.prod(filter(None, shape)) <= max_elements
