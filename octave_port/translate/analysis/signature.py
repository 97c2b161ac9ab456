"""Infer the parameter types that a function's code relies on and its guard checks.

A signature starts from the declared inputs, or from the first call, and is widened until it covers
every call in the directory, so each function has one translation.
"""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, reduce

from octave_port.spec.declaration import MAY_BE_ZERO_SUFFIX, Declaration
from octave_port.spec.model import Expression
from octave_port.spec.printer import format_declaration
from octave_port.translate.analysis.sizes import ONE, Size, Symbol, create_unknown
from octave_port.translate.analysis.types import (
    BOOL,
    FLOAT,
    INT,
    NUMERIC_FORMS,
    Form,
    Type,
    create_any_type,
    create_int_type,
    round_lower_bound,
)
from octave_port.translate.ir import UnsupportedError

Bindings = dict[Symbol, Size]


@dataclass(frozen=True)
class Signature:
    """The type of each parameter of a function."""

    parameters: tuple[Type, ...]

    def bind_symbols(self, arguments: Sequence[Type]) -> Bindings | None:
        """Return each symbol's size in a call, or None unless `arguments` provably match."""
        pairs = list(zip(self.parameters, arguments, strict=False))
        if len(pairs) < len(arguments) or not all(_is_accepted(*pair) for pair in pairs):
            return None
        equations = [
            equation
            for parameter, argument in pairs
            for equation in zip(
                _list_constrained_sizes(parameter),
                _list_constrained_sizes(argument, parameter),
                strict=True,
            )
        ]
        bindings: Bindings = {}
        for expected, actual in equations:
            if symbol := (expected - expected.offset).symbol:
                bindings.setdefault(symbol, actual - expected.offset)

        def substitute_bindings(size: Size) -> Size:
            return size.substitute(lambda symbol: bindings.get(symbol) or create_unknown(-math.inf))

        upper_bounds = [
            (symbol.upper_bound, size) for symbol, size in bindings.items() if symbol.upper_bound
        ]
        upper_bounds += [
            (parameter.symbolic_bound, argument.symbolic_bound or create_unknown())
            for parameter, argument in pairs
            if parameter.symbolic_bound and not parameter.is_int
        ]
        is_covered = (
            all(substitute_bindings(expected) == actual for expected, actual in equations)
            and all(
                symbol.lower_bound <= max(size.lower_bound, 0) for symbol, size in bindings.items()
            )
            and all(
                size.is_at_most(substitute_bindings(upper_bound))
                for upper_bound, size in upper_bounds
            )
        )
        return bindings if is_covered else None

    def widen_for(self, arguments: Sequence[Type]) -> "Signature":
        """Return the narrowest signature that covers this one and `arguments`."""

        @cache
        def join_dimension(a: Size, b: Size) -> Size:
            return (
                ONE
                if a == b == ONE
                else create_unknown(max(min(a.lower_bound, b.lower_bound, 1), 0))
            )

        int_values = {ONE}

        def widen_parameter(a: Type, b: Type) -> Type:
            if a.form not in NUMERIC_FORMS or b.form not in NUMERIC_FORMS:
                if a.form != b.form:
                    raise UnsupportedError(
                        "passing both numbers and text or handles is not supported"
                    )
                return a
            low = round_lower_bound(min(a.low, b.low))
            if a.is_int and b.is_int:
                value = join_dimension(a.value, b.value) if low >= 0 else create_unknown(low)
                # The guard names a size after one parameter, so no two may share it.
                value = create_unknown(low) if value in int_values else value
                int_values.add(value)
                return create_int_type(value, low)
            kinds = a.kinds | b.kinds
            if kinds != BOOL and not kinds <= INT | FLOAT:
                return create_any_type()
            form: Form = (
                "number" if a.is_scalar and b.is_scalar and a.form != "matrix" else "matrix"
            )
            shape_type = Type(
                form, join_dimension(a.rows, b.rows), join_dimension(a.columns, b.columns)
            )
            return replace(
                shape_type.with_elements(BOOL if kinds == BOOL else FLOAT), is_native=kinds == BOOL
            )

        pairs = itertools.zip_longest(self.parameters, arguments)
        return Signature(tuple(widen_parameter(a or b, b or a) for a, b in pairs))

    def format_guard_entries(self, names: Sequence[str]) -> list[str]:
        """Return the arguments of `rt.inputs` for parameters called `names`."""
        labels = {
            symbol: name
            for name, parameter in reversed(list(zip(names, self.parameters, strict=False)))
            if parameter.is_int and (symbol := parameter.value.symbol)
        }
        default_labels = (
            letter + "_" * repeat for repeat in itertools.count() for letter in "mnkpqrstuvw"
        )

        def get_label(symbol: Symbol) -> str:
            if symbol not in labels:
                used_names = {*names, *labels.values()}
                labels[symbol] = symbol.name or next(
                    name for name in default_labels if name not in used_names
                )
            return labels[symbol]

        def to_expression(size: Size) -> Expression:
            terms = sorted(
                size.terms, key=lambda term: (-len(term[0]), [symbol.serial for symbol in term[0]])
            )
            total: Expression | None = None
            for product, coefficient in terms:
                factors: list[Expression] = [
                    get_label(symbol) + (MAY_BE_ZERO_SUFFIX if symbol.lower_bound < 1 else "")
                    for symbol in product
                ]
                if abs(coefficient) != 1 or not factors:
                    factors.insert(0, abs(coefficient))
                if total is None and coefficient < 0:
                    factors[0] = ("-", 0, factors[0])
                term = reduce(lambda left, right: ("*", left, right), factors)
                total = term if total is None else ("-" if coefficient < 0 else "+", total, term)
            return 0 if total is None else total

        def declare_parameter(name: str, value_type: Type | None) -> Declaration:
            if value_type is None or value_type.form not in ("number", "matrix"):
                return Declaration(name, "anything")
            is_matrix = value_type.form == "matrix"
            dimensions = tuple(map(to_expression, value_type.shape)) if is_matrix else ()
            if value_type.kinds == BOOL:
                return Declaration(name, "bool", dimensions)
            if not value_type.is_integral:
                return Declaration(name, "real", dimensions)
            bound = value_type.symbolic_bound
            if value_type.is_int and (symbol := value_type.value.symbol):
                bound = symbol.upper_bound
            lower_bound = None if value_type.low == -math.inf else int(value_type.low)
            upper_bound = to_expression(bound) if bound else None
            return Declaration(name, "int", dimensions, lower_bound, upper_bound)

        parameters = itertools.zip_longest(names, self.parameters)
        return [format_declaration(declare_parameter(*parameter)) for parameter in parameters]


def _is_accepted(parameter: Type, argument: Type) -> bool:
    """Return whether `parameter` covers the form and element type of `argument`."""
    if parameter.form not in NUMERIC_FORMS or argument.form not in NUMERIC_FORMS:
        return parameter.form == argument.form
    if parameter.form == "number_or_matrix":
        return True
    if parameter.is_int:
        return argument.is_int and argument.low >= parameter.low
    kinds = BOOL if parameter.kinds == BOOL else INT | FLOAT
    in_range = not parameter.is_integral or (argument.is_integral and argument.low >= parameter.low)
    return argument.kinds <= kinds and in_range


def _list_constrained_sizes(value_type: Type, parameter: Type | None = None) -> tuple[Size, ...]:
    """Return the sizes of `value_type` that `parameter`, by default itself, constrains."""
    parameter = parameter or value_type
    if parameter.is_int:
        return (value_type.value,)
    return value_type.shape if parameter.form in ("number", "matrix") else ()


@dataclass(frozen=True)
class ReturnSummary:
    """The output types of a function, in terms of its signature's symbols."""

    outputs: tuple[Type, ...]
    # Symbols with a larger serial belong to the function body, and differ between calls.
    start_serial: int
    # An output may share memory with an argument or with another output.
    may_alias: bool

    def substitute_outputs(self, bindings: Bindings) -> tuple[Type, ...]:
        """Return the output types of a call that has `bindings`."""

        @cache
        def substitute_symbol(symbol: Symbol) -> Size:
            if symbol in bindings:
                return bindings[symbol]
            return (
                create_unknown(symbol.lower_bound)
                if symbol.serial > self.start_serial
                else Size.from_value(symbol)
            )

        return tuple(
            replace(
                output,
                rows=output.rows.substitute(substitute_symbol),
                columns=output.columns.substitute(substitute_symbol),
                symbolic_bound=output.symbolic_bound
                and output.symbolic_bound.substitute(substitute_symbol),
            )
            for output in self.outputs
        )
