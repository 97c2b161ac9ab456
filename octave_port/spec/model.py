"""The parsed inputs line: shapes with shared sizes, ranges and constraints."""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeAlias

import numpy as np

from octave_port.spec.limits import MAX_INTEGER_BOUND, MAX_SINGLE_BOUND
from octave_port.values.arguments import Argument, Case
from octave_port.values.model import Array, CharArray, SparseMatrix

# A number, a name, or (operator, left, right).
Expression: TypeAlias = "float | str | tuple[str, Expression, Expression]"
Sizes: TypeAlias = Mapping[str, int]
# A "size" is an integer parameter that a dimension or a bound refers to.
# An "expression" is one of the Octave expressions in `Parameter.expressions`.
ParameterKind: TypeAlias = Literal["real", "int", "bool", "size", "complex", "text", "expression"]

# The modifiers that only a square matrix can have.
SQUARE_MODIFIERS = ("symmetric", "spd", "rotation", "nonsingular")
# The words of a `with` clause. `ones` is a first column of ones.
MODIFIERS = (
    *("nan", "inf", "empty", "ones"),
    *("symmetric", "spd", "orthogonal", "rotation", "nonsingular"),
    *("sorted", "distinct", "nonzero", "sparse"),
)
# The values of each integer class that are generated: those that a double holds exactly.
INTEGER_CLASS_BOUNDS = {
    name: (max(np.iinfo(name).min, -MAX_INTEGER_BOUND), min(np.iinfo(name).max, MAX_INTEGER_BOUND))
    for name in ("int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64")
}

_ARITHMETIC_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": np.divide,
    "^": np.float_power,
}
COMPARISON_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "==": operator.eq,
    "!=": operator.ne,
    "~=": operator.ne,
}
_OPERATORS = _ARITHMETIC_OPERATORS | COMPARISON_OPERATORS
# By kind, where an array is not of floats, and where a scalar is not an `int`.
_ARRAY_TYPES: dict[str, type] = {"bool": bool, "complex": complex}
_SCALAR_TYPES: dict[str, type] = {**_ARRAY_TYPES, "real": float}


def evaluate_expression(expression: Expression, values: Mapping[str, Any]) -> Any:
    """Return the value of `expression`. `values` maps each name to a number or an array."""
    if isinstance(expression, str):
        return values[expression]
    if isinstance(expression, tuple):
        symbol, left, right = expression
        with np.errstate(all="ignore"):
            return _OPERATORS[symbol](
                evaluate_expression(left, values), evaluate_expression(right, values)
            )
    return expression


def list_names(expression: Expression) -> list[str]:
    """Return the names in `expression` from left to right, with repeats."""
    if isinstance(expression, tuple):
        return list_names(expression[1]) + list_names(expression[2])
    return [expression] if isinstance(expression, str) else []


@dataclass(frozen=True)
class Parameter:
    """One entry of an inputs line, such as `y[m,1] in int 0..1`."""

    name: str
    kind: ParameterKind = "real"
    # Empty for a scalar.
    dimensions: tuple[Expression, ...] = ()
    lower_bound: Expression = -math.inf
    upper_bound: Expression = math.inf
    # A subset of `MODIFIERS`.
    modifiers: frozenset[str] = frozenset()
    # An integer class for the kind "int", or "single" for "real" and "complex".
    class_name: str = "double"
    # Octave source: one expression for `name = ...`, or the choices of `name in {...}`.
    expressions: tuple[str, ...] = ()
    # Whether some calls omit it, and with it every later argument.
    is_optional: bool = False
    # The offset of each of `expressions` in the text of the line, for error messages.
    expression_offsets: tuple[int, ...] = field(default=(), compare=False, repr=False)

    @property
    def is_vector(self) -> bool:
        """Whether it is declared as one row or one column of numbers, and is not sparse."""
        is_dense_numeric = self.kind != "text" and "sparse" not in self.modifiers
        return is_dense_numeric and len(self.dimensions) == 2 and 1 in self.dimensions

    def evaluate_shape(self, sizes: Sizes) -> tuple[int, ...]:
        """Return the shape of an argument for `sizes`."""
        return tuple(int(evaluate_expression(dimension, sizes)) for dimension in self.dimensions)

    def evaluate_bounds(self, sizes: Sizes) -> tuple[float, float]:
        """Return the smallest and largest value that an entry may have for `sizes`.

        Each is a value of the class, or infinite. They apply to both parts of a complex number.
        """
        if self.kind == "bool":
            return 0, 1
        lower, upper = map(float, self._evaluate_range(sizes))
        return _round_to_single(lower, upper) if self.class_name == "single" else (lower, upper)

    def _evaluate_range(self, sizes: Mapping[str, Any]) -> tuple[Any, Any]:
        """Return the bounds for scalar or array `sizes`, as integers of the class for "int"."""
        lower = evaluate_expression(self.lower_bound, sizes)
        upper = evaluate_expression(self.upper_bound, sizes)
        if self.kind != "int":
            return lower, upper
        if class_bounds := INTEGER_CLASS_BOUNDS.get(self.class_name):
            lower, upper = np.maximum(lower, class_bounds[0]), np.minimum(upper, class_bounds[1])
        return np.ceil(lower), np.floor(upper)

    def allows_sizes(self, sizes: Mapping[str, Any]) -> Any:
        """Return whether its range and its modifiers can be met, for scalar or array `sizes`."""
        lower, upper = self._evaluate_range(sizes)
        allowed = lower <= upper
        if self.kind == "size":
            size = sizes[self.name]
            allowed = allowed & (lower <= size) & (size <= upper)
            return allowed & (size != 0) if "nonzero" in self.modifiers else allowed
        if not self.modifiers:
            return allowed
        lengths = [evaluate_expression(dimension, sizes) for dimension in self.dimensions]
        if not self.modifiers.isdisjoint(SQUARE_MODIFIERS):
            allowed = allowed & (lengths[0] == lengths[1])
        if "orthogonal" in self.modifiers:
            allowed = allowed & (lengths[0] >= lengths[1])
        if self.kind == "int" and not self.modifiers.isdisjoint(("distinct", "nonzero")):
            excludes_zero = ("nonzero" in self.modifiers) & (lower <= 0) & (upper >= 0)
            required_count = math.prod(lengths) if "distinct" in self.modifiers else 1
            allowed = allowed & (lower + required_count + excludes_zero <= upper + 1)
        return allowed

    def convert_to_argument(self, numbers: Any) -> Argument:
        """Return `numbers` as the type that a function receives for this parameter.

        For text they are a `str` or character codes, and for an expression the index of a choice.
        """
        if self.kind == "text":
            is_string = isinstance(numbers, str)
            text = numbers if is_string else np.asarray(numbers, np.uint8).tobytes().decode()
            return CharArray.from_text(text)
        if self.class_name != "double":
            return self._convert_to_class(np.asarray(numbers))
        if self.dimensions:
            array: Array = np.asarray(numbers, _ARRAY_TYPES.get(self.kind, float))
            return SparseMatrix.from_dense(array) if "sparse" in self.modifiers else array
        argument: Argument = _SCALAR_TYPES.get(self.kind, int)(numbers)
        return argument

    def _convert_to_class(self, numbers: Array) -> Array:
        """Return `numbers` with the dtype of `class_name`, saturating those that are too large."""
        if self.kind == "int":
            if numbers.dtype != self.class_name:
                bounds = INTEGER_CLASS_BOUNDS[self.class_name]
                numbers = np.asarray(np.rint(numbers.astype(float)).clip(*bounds), self.class_name)
            is_int64_scalar = self.class_name == "int64" and not self.dimensions
            return numbers.reshape(1, 1) if is_int64_scalar else numbers
        if self.kind == "real":
            return _saturate_to_single(numbers)
        result = _saturate_to_single(numbers.real).astype(np.complex64)
        result.imag = _saturate_to_single(numbers.imag)
        return result


def _saturate_to_single(numbers: Array) -> Array:
    """Return the real `numbers` as float32, in which no finite one becomes infinite."""
    clipped = np.clip(numbers.astype(float), -MAX_SINGLE_BOUND, MAX_SINGLE_BOUND)
    return np.where(np.isfinite(numbers), clipped, numbers).astype(np.float32)


def _round_to_single(lower: float, upper: float) -> tuple[float, float]:
    """Return the outermost singles in `lower..upper`, or the nearest ones if it contains none."""
    bounds = np.array([lower, upper])
    nearest = _saturate_to_single(bounds)
    is_outside = [nearest[0] < bounds[0], nearest[1] > bounds[1]]
    inner = np.where(is_outside, np.nextafter(nearest, nearest[::-1]), nearest)
    lower, upper = (inner if inner[0] <= inner[1] else nearest).tolist()
    return lower, upper


@dataclass(frozen=True)
class InputSpec:
    """A parsed inputs line.

    `text` is the line with its whitespace normalised, and `sizes` holds the names that dimensions
    and bounds use, in order of first use.
    """

    text: str
    parameters: tuple[Parameter, ...]
    size_names: tuple[str, ...]
    constraints: tuple[Expression, ...]
    # The entries of the `given` clause: expressions use them, and they are not arguments.
    auxiliary_parameters: tuple[Parameter, ...] = ()

    @property
    def all_parameters(self) -> tuple[Parameter, ...]:
        """Every entry of the line: the arguments, then those of the `given` clause."""
        return self.parameters + self.auxiliary_parameters

    @property
    def has_expressions(self) -> bool:
        """Whether Octave has to evaluate an entry to complete a case."""
        return any(parameter.kind == "expression" for parameter in self.all_parameters)

    def is_equivalent_to(self, other: "InputSpec") -> bool:
        """Return whether `other` has the same parameters and constraints, whatever its text."""
        return replace(self, text=other.text) == other

    def allows_sizes(self, sizes: Mapping[str, Any]) -> Any:
        """Return whether `sizes` give valid shapes and ranges, and satisfy the size constraints.

        If `sizes` maps names to arrays of candidates, the result has one flag for each candidate.
        """
        may_be_zero = {
            name
            for parameter in self.all_parameters
            if "empty" in parameter.modifiers
            for dimension in parameter.dimensions
            for name in list_names(dimension)
        }
        allowed: Any = True
        for parameter in self.all_parameters:
            allowed &= parameter.allows_sizes(sizes)
            if parameter.kind == "size" and parameter.lower_bound == 0:
                may_be_zero.add(parameter.name)
            for dimension in parameter.dimensions:
                length = evaluate_expression(dimension, sizes)
                min_length = 0 if may_be_zero.intersection(list_names(dimension)) else 1
                allowed &= (length >= min_length) & (length == np.floor(length))
        for name in self.size_names:
            allowed &= sizes[name] >= (name not in may_be_zero)
        for constraint in self.constraints:
            if set(list_names(constraint)) <= set(self.size_names):
                allowed &= evaluate_expression(constraint, sizes)
        return allowed

    def allows_case(self, sizes: Sizes, values: Sequence[Argument]) -> bool:
        """Return whether `sizes` and the scalars in `values` satisfy every constraint.

        `values` has one value for each of `all_parameters`.
        """
        # Arithmetic in a NumPy integer class would wrap around.
        scalars = {
            parameter.name: value.item() if isinstance(value, np.ndarray) else value
            for parameter, value in zip(self.all_parameters, values, strict=True)
            if not parameter.dimensions
        }
        scalars.update(sizes)
        return all(evaluate_expression(constraint, scalars) for constraint in self.constraints)


@dataclass(frozen=True, slots=True)
class CallOrigin:
    """The statement of a script that made a captured call, directly or through other functions."""

    script: str
    line: int
    # Whether the case is a variation of that call, and not the call itself.
    is_variation: bool = False

    def __str__(self) -> str:
        return f"{self.script} line {self.line}"


@dataclass(frozen=True, slots=True)
class Sample:
    """A case, with the sizes that it was generated for if it came from an `InputSpec`."""

    case: Case
    sizes: Sizes | None = None
    # By name, the generated value of each of `InputSpec.all_parameters`, even an omitted one. That
    # of an expression is its index in `Parameter.expressions`. None if `case` is all there is.
    variables: Mapping[str, Argument] | None = None
    # Set if the case is a captured call or a variation of one.
    origin: CallOrigin | None = None
