"""The evidence about one argument, or about one field of a struct argument."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TypeAlias

# A parameter's name, followed by any field names.
SlotPath: TypeAlias = tuple[str, ...]


class Trait(Enum):
    """A property that one use, name or description suggests."""

    SCALAR = auto()
    ARRAY = auto()
    VECTOR = auto()
    ROW = auto()
    COLUMN = auto()
    MATRIX = auto()
    THREE_DIMENSIONAL = auto()
    SQUARE = auto()
    SYMMETRIC = auto()
    SPD = auto()
    INVERTED = auto()
    ROTATION = auto()
    UPPER_TRIANGULAR = auto()
    LOWER_TRIANGULAR = auto()
    SORTED = auto()
    # An argument of `diff`.
    DIFFERENCED = auto()
    INTERVAL = auto()
    # An operand of `*`, `/` or `^`, whose meaning differs between a scalar and a matrix.
    MATRIX_OPERAND = auto()
    # The right operand of a product or a division whose left operand is evidently a matrix.
    RIGHT_OPERAND = auto()
    # An operand of `.*`, `./` or `.^`.
    ELEMENTWISE_OPERAND = auto()
    # An operand of any arithmetic, which a flag seldom is.
    ARITHMETIC_OPERAND = auto()
    # It reaches a function such as `sum`, whose dimension depends on the shape.
    REDUCED = auto()
    COUNT = auto()
    ITERATIONS = auto()
    INTEGER = auto()
    SUBSCRIPT = auto()
    LABELS = auto()
    DIMENSION = auto()
    BITS = auto()
    IMAGE = auto()
    LOGICAL = auto()
    COMPLEX = auto()
    POSITIVE = auto()
    PROBABILITY = auto()
    STEP = auto()
    TOLERANCE = auto()
    DIVISOR = auto()
    ORDERED = auto()
    # An argument of `isempty`.
    MAY_BE_EMPTY = auto()
    TEXT = auto()
    CELL = auto()
    STRUCT = auto()
    HANDLE = auto()
    # Followed by parentheses that hold an evident subscript, so that it is not called.
    INDEXED = auto()
    # Read other than through a subscript, so that its literal subscripts do not give its size.
    READ_ENTIRELY = auto()


@dataclass
class Usage:
    """How the code uses one argument."""

    traits: set[Trait] = field(default_factory=set)
    # The numbers and strings that it is compared with, and the moduli that divide it.
    numbers: list[float] = field(default_factory=list)
    strings: list[str] = field(default_factory=list)
    moduli: list[float] = field(default_factory=list)
    # The number of arguments of each use that may be a call, and the most outputs requested.
    argument_counts: list[int] = field(default_factory=list)
    nargout: int = 1
    # By (subscript count, axis): the largest literal subscript, and the axes that have others.
    max_subscripts: dict[tuple[int, int], int] = field(default_factory=dict)
    variable_axes: set[tuple[int, int]] = field(default_factory=set)
    # The literal that the code assigns to it, usually when a call omits it.
    default_number: float | None = None
    default_handle: str = ""


@dataclass
class Description:
    """What the help text states about one argument. A dimension is a number or a symbol."""

    traits: set[Trait] = field(default_factory=set)
    dimensions: tuple[int | str, ...] = ()
