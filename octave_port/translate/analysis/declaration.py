"""Convert the `--inputs` line to a signature.

The translation relies on shapes, logical types and the lower bound of an integer. Other ranges only
guide case generation, so `num_iters in int 1..50` does not reject a call with 1500.
"""

import math
from dataclasses import replace

from octave_port.errors import InputError
from octave_port.spec.model import Expression, InputSpec, Parameter, list_names
from octave_port.spec.numeric import validate_numeric_spec
from octave_port.translate.analysis.signature import Signature
from octave_port.translate.analysis.sizes import Size, Symbol, create_unknown
from octave_port.translate.analysis.types import (
    BOOL,
    FLOAT,
    Type,
    create_int_type,
    round_lower_bound,
)


def build_signature(input_spec: InputSpec) -> Signature:
    """Return the parameter types that `input_spec` declares."""
    validate_numeric_spec(input_spec, "translate")
    return Signature(tuple(map(_Declaration(input_spec).convert_parameter, input_spec.parameters)))


class _Declaration:
    """The size symbols of `input_spec`, which its parameter types share."""

    def __init__(self, input_spec: InputSpec) -> None:
        self.input_spec = input_spec
        parameters = input_spec.parameters
        may_be_zero = {p.name for p in parameters if p.kind == "size" and p.lower_bound == 0}
        for parameter in parameters:
            if len(parameter.dimensions) > 2:
                raise InputError(f"{parameter.name} has more than the two dimensions supported")
            if "empty" in parameter.modifiers:
                may_be_zero.update(*map(list_names, parameter.dimensions))
        # The guard can check only sizes that the arguments determine. Array sizes come first.
        determined_names = {p.name for p in parameters if p.kind == "size"}
        determined_names |= {
            _find_determined_name(size) for p in parameters for size in p.dimensions
        }
        ordered_names = sorted(
            input_spec.size_names, key=lambda name: name in {p.name for p in parameters}
        )
        self.symbols = {
            name: Symbol(int(name not in may_be_zero), name=name)
            for name in ordered_names
            if name in determined_names
        }

    def convert_size(self, expression: Expression) -> Size | None:
        """Return `expression` as a polynomial in the symbols, or None if it is not one."""
        match expression:
            case str(name) if name in self.symbols:
                return Size.from_value(self.symbols[name])
            case float(number) if number % 1 == 0:
                return Size.from_value(int(number))
            case ("+" | "-" | "*" as operator, left, right):
                a, b = self.convert_size(left), self.convert_size(right)
                if a and b:
                    return a + b if operator == "+" else a - b if operator == "-" else a * b
        return None

    def find_upper_bound(self, parameter: Parameter) -> Size | None:
        """Return a symbolic bound from the range of `parameter` or `where k <= n`, or None."""
        bounds = [parameter.upper_bound]
        for constraint in self.input_spec.constraints:
            match constraint:
                case ("<=", parameter.name, bound) | (">=", bound, parameter.name):
                    bounds.append(bound)
        sizes = filter(None, map(self.convert_size, bounds))
        return next((size for size in sizes if size.symbols), None)

    def convert_parameter(self, parameter: Parameter) -> Type:
        """Return the type of `parameter`."""
        declared_low = (
            parameter.lower_bound if isinstance(parameter.lower_bound, float | int) else -math.inf
        )
        low = round_lower_bound(declared_low)
        if not parameter.dimensions:
            if parameter.kind == "real":
                return Type("number")
            if parameter.kind == "bool":
                return replace(Type("number").with_elements(BOOL), is_native=True)
            symbol = self.symbols.get(parameter.name) or Symbol(low)
            upper_bound = self.find_upper_bound(parameter)
            # A bound refers only to older symbols, so bounds cannot form a cycle.
            symbol.upper_bound = (
                upper_bound
                if upper_bound and not upper_bound.is_newer_than(symbol.serial - 1)
                else None
            )
            return create_int_type(Size.from_value(symbol))
        min_length = int("empty" not in parameter.modifiers)
        rows, columns = (
            self.convert_size(dimension) or create_unknown(min_length)
            for dimension in parameter.dimensions
        )
        shape_type = Type("matrix", rows, columns)
        if parameter.kind == "int" and low == 1:
            return replace(
                shape_type.with_elements(FLOAT, 1, is_integral=True),
                symbolic_bound=self.find_upper_bound(parameter),
            )
        return shape_type.with_elements(BOOL if parameter.kind == "bool" else FLOAT)


def _find_determined_name(dimension: Expression) -> str:
    """Return `n` for a `dimension` such as `n` or `n + 1`, and otherwise an empty string."""
    match dimension:
        case str(name) | ("+" | "-", str(name), float()) | ("+", float(), str(name)):
            return name
    return ""
