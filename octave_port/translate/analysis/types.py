"""Define the inferred type of a value: its Python form, its shape and its element range."""

import math
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from octave_port.translate.analysis.sizes import ONE, ZERO, Size, create_unknown, join_sizes

# The representation in Python. A "matrix" is a 2-D array, even if it is 1 x 1. A "conflict" is a
# variable whose forms on different paths cannot be joined.
Form: TypeAlias = Literal[
    "number", "matrix", "number_or_matrix", "text", "function", "conflict", "void"
]
# The possible element types. Only a "number" can be "int", and "complex" means possibly complex.
Kinds: TypeAlias = frozenset[str]
BOOL, INT, FLOAT = frozenset({"bool"}), frozenset({"int"}), frozenset({"float"})
COMPLEX = frozenset({"float", "complex"})
NUMERIC_FORMS = ("number", "matrix", "number_or_matrix")
# The upper bound assumed for any array length, so that a product of two lengths stays an int.
MAX_LENGTH = 2.0**31


@dataclass(frozen=True)
class Type:
    """The properties of a value that hold on every run."""

    form: Form
    rows: Size = ONE
    columns: Size = ONE
    kinds: Kinds = FLOAT
    # Bounds of the elements that are not NaN.
    low: float = -math.inf
    high: float = math.inf
    is_integral: bool = False
    # The exact value of an int; otherwise an upper bound on integral elements.
    symbolic_bound: Size | None = None
    # It may be a built-in Python number, which raises where a NumPy scalar gives Inf.
    is_native: bool = False
    # It is a row, a column or `[]`, even if `rows` and `columns` do not prove which.
    has_vector_shape: bool = False

    @property
    def is_int(self) -> bool:
        return self.form == "number" and self.kinds == INT

    @property
    def value(self) -> Size:
        """The symbolic value of an int."""
        assert self.is_int and self.symbolic_bound is not None
        return self.symbolic_bound

    @property
    def shape(self) -> tuple[Size, Size]:
        return self.rows, self.columns

    @property
    def count(self) -> Size:
        """The number of elements."""
        return self.rows * self.columns

    @property
    def is_scalar(self) -> bool:
        return self.shape == (ONE, ONE)

    @property
    def is_vector(self) -> bool:
        return self.has_vector_shape or ONE in self.shape or self.shape == (ZERO, ZERO)

    @property
    def is_nonempty(self) -> bool:
        return self.rows.lower_bound >= 1 and self.columns.lower_bound >= 1

    @property
    def may_be_0x0(self) -> bool:
        """Whether the value can be `[]`, which Octave treats as a special case."""
        return self.rows.lower_bound < 1 and self.columns.lower_bound < 1

    @property
    def is_nonscalar(self) -> bool:
        """Whether the shape is proven not to be 1 x 1."""
        return self.rows.lower_bound >= 2 or self.columns.lower_bound >= 2 or ZERO in self.shape

    def as_matrix(self, rows: Size, columns: Size, *, has_vector_shape: bool = False) -> "Type":
        """Return a `rows` x `columns` matrix type with this element type."""
        kinds = self.kinds - INT | FLOAT if "int" in self.kinds else self.kinds
        return Type(
            "matrix",
            rows,
            columns,
            kinds,
            self.low,
            self.high,
            self.is_integral,
            self.symbolic_bound,
            False,
            has_vector_shape,
        )

    def as_element(self) -> "Type":
        """Return the type of one element."""
        return replace(self, form="number", rows=ONE, columns=ONE, has_vector_shape=False)

    def with_elements(
        self,
        kinds: Kinds = FLOAT,
        low: float = -math.inf,
        high: float = math.inf,
        *,
        is_integral: bool = False,
    ) -> "Type":
        """Return a type with this form and shape, and the specified element type."""
        if kinds == BOOL:
            low, high, is_integral = 0, 1, True
        if "complex" in kinds:
            low, high, is_integral = -math.inf, math.inf, False
        symbolic_bound = create_unknown(low) if kinds == INT else None
        return Type(
            self.form,
            *self.shape,
            kinds,
            low,
            high,
            is_integral,
            symbolic_bound,
            False,
            self.has_vector_shape,
        )


NUMBER = Type("number")
BOOL_SCALAR = replace(NUMBER.with_elements(BOOL), is_native=True)
TEXT = Type("text")
VOID = Type("void")
FUNCTION = Type("function")
EMPTY = Type("matrix", ZERO, ZERO, low=0, high=0, is_integral=True)


def round_lower_bound(low: float) -> float:
    """Return the largest of 1, 0 and -inf that is at most `low`, so that widening terminates."""
    return max(bound for bound in (1, 0, -math.inf) if bound <= low)


def create_int_type(value: Size, low: float = -math.inf, high: float = MAX_LENGTH) -> Type:
    """Return the type of a Python int that equals `value`."""
    low = max(low, value.lower_bound)
    if value.constant is not None:
        high = value.constant
    return Type(
        "number",
        kinds=INT,
        low=low,
        high=high,
        is_integral=True,
        symbolic_bound=value,
        is_native=True,
    )


def create_any_type() -> Type:
    """Return a type that covers every numeric value."""
    return Type(
        "number_or_matrix", create_unknown(), create_unknown(), BOOL | INT | COMPLEX, is_native=True
    )


def join_elements(a: Type, b: Type) -> Type:
    """Return a number type that covers the elements of both `a` and `b`."""
    if a.shape == (ZERO, ZERO):
        a = replace(b, kinds=a.kinds | b.kinds)
    symbolic_bound = a.symbolic_bound if a.symbolic_bound == b.symbolic_bound else None
    low, high = min(a.low, b.low), max(a.high, b.high)
    return Type(
        "number",
        ONE,
        ONE,
        a.kinds | b.kinds,
        low,
        high,
        a.is_integral and b.is_integral,
        symbolic_bound,
    )


def join_types(a: Type, b: Type) -> Type:
    """Return a type that covers both `a` and `b`, as for a variable after an `if`."""
    if a == b:
        return a
    if a.form not in NUMERIC_FORMS or b.form not in NUMERIC_FORMS:
        return Type("conflict")
    rows, columns = (
        x if x == y else join_sizes(x, y) for x, y in zip(a.shape, b.shape, strict=True)
    )
    joined = join_elements(a, b)
    return replace(
        joined,
        form=a.form if a.form == b.form else "number_or_matrix",
        rows=rows,
        columns=columns,
        symbolic_bound=create_unknown(joined.low)
        if joined.kinds == INT and joined.symbolic_bound is None
        else joined.symbolic_bound,
        is_native=a.is_native or b.is_native,
        has_vector_shape=a.is_vector and b.is_vector,
    )


def widen_type(entry_type: Type, exit_type: Type, start_serial: int) -> Type:
    """Return a loop's next entry type, which covers `entry_type` and `exit_type`.

    Each symbol in `entry_type` newer than `start_serial` was created by widening one size, and
    represents any value of that size. Bounds move in large steps, so that iteration soon reaches a
    fixed point.
    """
    joined = join_types(entry_type, exit_type)
    if joined.form not in NUMERIC_FORMS:
        return joined
    low = entry_type.low if joined.low >= entry_type.low else round_lower_bound(joined.low)
    high = (
        entry_type.high if joined.high <= entry_type.high else 1 if joined.high <= 1 else math.inf
    )

    def widen_size(old: Size, new: Size) -> Size:
        is_covered = old.is_newer_than(start_serial) and new.lower_bound >= old.lower_bound
        return old if old == new or is_covered else join_sizes(old, new)

    symbolic_bound = (
        entry_type.symbolic_bound if entry_type.symbolic_bound == exit_type.symbolic_bound else None
    )
    if joined.kinds == INT:
        is_stable = symbolic_bound is not None or (
            entry_type.value.is_newer_than(start_serial) and low == entry_type.low
        )
        symbolic_bound = entry_type.value if is_stable else create_unknown(low)
    elif symbolic_bound is not None and symbolic_bound.is_newer_than(start_serial):
        symbolic_bound = None
    rows, columns = (
        widen_size(entry_type.rows, exit_type.rows),
        widen_size(entry_type.columns, exit_type.columns),
    )
    return replace(
        joined, rows=rows, columns=columns, low=low, high=high, symbolic_bound=symbolic_bound
    )


def erase_new_symbols(variable_type: Type, start_serial: int) -> Type:
    """Return `variable_type` without the per-iteration symbols newer than `start_serial`."""
    rows, columns = (
        join_sizes(size) if size.is_newer_than(start_serial) else size
        for size in variable_type.shape
    )
    symbolic_bound = variable_type.symbolic_bound
    if symbolic_bound is not None and symbolic_bound.is_newer_than(start_serial):
        symbolic_bound = create_unknown(variable_type.low) if variable_type.is_int else None
    return replace(variable_type, rows=rows, columns=columns, symbolic_bound=symbolic_bound)
