"""Evaluate the witness of a pair, and validate it against the inputs line."""

from collections.abc import Sequence

import numpy as np

from octave_port.defaults import DEFAULT_TIMEOUT
from octave_port.errors import InputError
from octave_port.generation.fixed_calls import evaluate_calls
from octave_port.spec.model import InputSpec, Parameter, evaluate_expression, list_names
from octave_port.syntax.functions import OctaveFunction
from octave_port.values.arguments import Argument, Case
from octave_port.values.conversion import to_numeric
from octave_port.values.model import CharArray


def evaluate_witness(function: OctaveFunction, witness: str, input_spec: InputSpec) -> Case:
    """Return the arguments of `witness`, with the types that a generated case has.

    Raise InputError if it violates a shape, range or constraint. Expressions and `with` modifiers
    are not validated.
    """
    (sample,) = evaluate_calls(function, [witness], DEFAULT_TIMEOUT)
    parameters = input_spec.parameters
    if not sum(not p.is_optional for p in parameters) <= len(sample.case) <= len(parameters):
        raise InputError(f"the witness has {len(sample.case)} arguments, unlike the inputs line")
    case = list(sample.case)
    arrays = {
        index: _convert_to_array(parameter, argument)
        for index, (parameter, argument) in enumerate(zip(parameters, case, strict=False))
        if parameter.kind != "expression"
    }
    bindings = _bind_names([(parameters[index], array) for index, array in arrays.items()])
    for index, array in arrays.items():
        parameter = parameters[index]
        _validate_argument(parameter, array, bindings)
        if parameter.kind != "text":
            numbers = array if parameter.dimensions else array.item()
            case[index] = parameter.convert_to_argument(numbers)
    for constraint in input_spec.constraints:
        names = list_names(constraint)
        if set(names) <= bindings.keys() and not evaluate_expression(constraint, bindings):
            raise InputError(f"the witness violates the constraint on {', '.join(names)}")
    return tuple(case)


def _convert_to_array(parameter: Parameter, argument: Argument) -> np.ndarray:
    if isinstance(argument, CharArray):
        array = argument.codes
    else:
        array = to_numeric(np.array(argument) if np.isscalar(argument) else argument)
    if array is None or isinstance(argument, CharArray) != (parameter.kind == "text"):
        raise InputError(f"the witness's {parameter.name} is not of kind {parameter.kind}")
    return array.reshape(array.shape + (1,) * (len(parameter.dimensions) - array.ndim))


def _bind_names(arguments: Sequence[tuple[Parameter, np.ndarray]]) -> dict[str, float]:
    """Return the value of each scalar, and of each size that is a whole dimension."""
    bindings: dict[str, float] = {}
    for parameter, array in arguments:
        if not parameter.dimensions and array.size == 1:
            bindings[parameter.name] = array.item()
        for dimension, length in zip(parameter.dimensions, array.shape, strict=False):
            if isinstance(dimension, str):
                bindings.setdefault(dimension, length)
    return bindings


def _validate_argument(parameter: Parameter, array: np.ndarray, bindings: dict[str, float]) -> None:
    label = f"the witness's {parameter.name}"
    for dimension, length in zip(parameter.dimensions, array.shape, strict=False):
        is_bound = set(list_names(dimension)) <= bindings.keys()
        if is_bound and length != evaluate_expression(dimension, bindings):
            raise InputError(f"{label} has shape {array.shape}, unlike the inputs line")
    if parameter.kind == "text":
        return
    if not parameter.dimensions and array.size != 1:
        raise InputError(f"{label} is not a scalar")
    numbers = np.append(array.real, array.imag) if np.iscomplexobj(array) else array
    numbers = numbers[np.isfinite(numbers)]
    if parameter.kind in ("int", "size", "bool") and np.any(numbers % 1):
        raise InputError(f"{label} is not an integer")
    if {*list_names(parameter.lower_bound), *list_names(parameter.upper_bound)} <= bindings.keys():
        lower, upper = parameter.evaluate_bounds(bindings)
        if np.any((numbers < lower) | (numbers > upper)):
            raise InputError(f"{label} is outside {lower:g}..{upper:g}")
