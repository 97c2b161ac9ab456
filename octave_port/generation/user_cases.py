"""Convert the examples that a user lists, or that their strategies draw, to cases."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from octave_port.errors import InputError
from octave_port.generation.limits import MAX_ELEMENTS_PER_CASE
from octave_port.syntax.functions import OctaveFunction
from octave_port.values.arguments import Argument, Case
from octave_port.values.conversion import MAX_EXACT_INTEGER
from octave_port.values.model import (
    CLASS_NAMES,
    MAX_DEPTH,
    MAX_DIMENSIONS,
    Array,
    CellArray,
    CharArray,
    FunctionHandle,
    SparseMatrix,
    Struct,
    Value,
)
from octave_port.values.python_objects import from_python
from octave_port.values.traversal import count_elements

_PYTHON_SCALAR_DTYPES = frozenset(map(np.dtype, (float, complex, bool, np.int64)))


def convert_example(function: OctaveFunction, example: Any) -> Case:
    """Return `example` as a case of `function`. Raises InputError for an invalid argument.

    A tuple holds all the arguments, and so does a mapping by parameter name. If `function` has one
    parameter, a list or any other mapping is that argument. Anything else is a single argument.
    """
    has_one_parameter = len(function.parameters) == 1
    if isinstance(example, Mapping):
        is_struct = has_one_parameter and tuple(example) != function.parameters
        example = (example,) if is_struct else order_by_parameters(function, example)
    is_argument_list = isinstance(example, tuple) or (
        isinstance(example, list) and not has_one_parameter
    )
    return tuple(map(_convert_argument, example if is_argument_list else [example]))


def order_by_parameters(function: OctaveFunction, by_name: Mapping[str, Any]) -> tuple[Any, ...]:
    """Return the values of `by_name`, whose keys must be the first parameters of `function`."""
    names = function.parameters[: len(by_name)]
    if set(names) != set(by_name):
        keys = ", ".join(map(str, by_name))
        raise InputError(f"{function.name} takes {', '.join(function.parameters)}, not {keys}")
    return tuple(by_name[name] for name in names)


def unwrap_scalar(value: Value) -> Argument:
    """Return `value` as a Python number if it is a 0-d double or logical, and else itself."""
    if isinstance(value, np.ndarray) and not value.ndim and value.dtype in _PYTHON_SCALAR_DTYPES:
        scalar: Argument = value.item()
        return scalar
    return value


def _convert_argument(obj: Any) -> Argument:
    value = _convert_object(obj, depth=0)
    if count_elements([value]) > MAX_ELEMENTS_PER_CASE:
        raise InputError(f"an argument is past the limit of {MAX_ELEMENTS_PER_CASE:,} numbers")
    return unwrap_scalar(value)


def _convert_object(obj: Any, depth: int) -> Value:
    """Return `obj`, which is inside `depth` containers, as a value."""
    if depth >= MAX_DEPTH:
        raise InputError(f"an argument nests deeper than the limit of {MAX_DEPTH} containers")
    match obj:
        case str():
            return CharArray.from_text(obj)
        case CharArray() | CellArray() | Struct() | SparseMatrix():
            return obj
        case FunctionHandle(text, variables):
            return FunctionHandle(text, _convert_fields(variables, depth))
        case Mapping():
            fields = _convert_fields(obj, depth)
            return Struct((1, 1), {name: (value,) for name, value in fields.items()})
    if hasattr(obj, "tocoo"):
        if isinstance(matrix := from_python(obj), SparseMatrix):
            return matrix
        raise InputError(f"Octave cannot hold a sparse matrix of shape {obj.shape}")
    if callable(obj):
        raise InputError(
            f"Octave cannot call the Python function {obj!r:.60}. Write the argument in Octave, "
            "with --inputs 'f = @(x) x.^2' or with calls=[...]"
        )
    try:
        array = np.asarray(obj)
    except ValueError:
        array = None  # its items have different shapes
    if array is not None and array.dtype.kind in "biufc":
        return _convert_numbers(array, has_dtype=hasattr(obj, "dtype"))
    if isinstance(obj, list | tuple):
        return _convert_items(obj, (1, len(obj)), depth)
    if isinstance(obj, np.ndarray) and obj.dtype.kind in "OUT":
        if not obj.ndim:
            return _convert_object(obj.item(), depth + 1)
        return _convert_items(obj.ravel("F"), obj.shape if obj.ndim > 1 else (1, obj.size), depth)
    if isinstance(obj, int):
        raise _create_integer_error()
    raise InputError(
        f"an argument is a number, an array, a sparse matrix, a str, a list or a dict, "
        f"not {obj!r:.60}"
    )


def _convert_fields(fields: Mapping[Any, Any], depth: int) -> dict[str, Value]:
    for name in fields:
        if not isinstance(name, str):
            raise InputError(f"a dict is a struct, so its keys are strings, not {name!r:.60}")
    return {name: _convert_object(item, depth + 1) for name, item in fields.items()}


def _convert_items(items: Collection[Any], shape: tuple[int, ...], depth: int) -> Value:
    """Return a struct array if `items` are dicts with the same keys, and else a cell array."""
    values = tuple(_convert_object(item, depth + 1) for item in items)
    structs = [value for value in values if isinstance(value, Struct)]
    is_all_dicts = all(isinstance(item, Mapping) for item in items)
    if not is_all_dicts or len({frozenset(struct.fields) for struct in structs}) != 1:
        return CellArray(shape, values)
    names = structs[0].fields
    return Struct(shape, {name: tuple(item.fields[name][0] for item in structs) for name in names})


def _convert_numbers(array: Array, has_dtype: bool) -> Array:
    """Return a copy of `array` with its Octave class. NumPy's default integers are doubles."""
    if array.ndim > MAX_DIMENSIONS:
        raise InputError(f"an argument has more dimensions than the limit of {MAX_DIMENSIONS}")
    dtype = array.dtype.newbyteorder("=")
    # NumPy gives a large Python `int` the dtype uint64.
    if dtype == np.int64 or (dtype == np.uint64 and not has_dtype):
        doubles = array.astype(float)
        if (np.abs(doubles) >= MAX_EXACT_INTEGER).any():
            raise _create_integer_error()
        # An integer scalar stays an `int`, so that a port can use it as an index or a count.
        return doubles if array.ndim else array.astype(np.int64)
    return array.astype(dtype if dtype in CLASS_NAMES else complex if dtype.kind == "c" else float)


def _create_integer_error() -> InputError:
    return InputError("a whole number is too large for Octave's doubles to hold exactly")
