"""The table of built-in functions, and those that take operands of any class."""

import math
from collections.abc import Callable
from functools import partial, reduce

import numpy as np

from octave_port import runtime as rt
from octave_port.runtime.generic.elementwise import ELEMENTWISE_BUILTINS
from octave_port.runtime.generic.indexing import concatenate_rows, index_cell, index_or_call
from octave_port.runtime.generic.matrices import MATRIX_BUILTINS, compute_norm
from octave_port.runtime.generic.operands import (
    SCALAR_TYPES,
    Function,
    Operand,
    UnsupportedError,
    get_class_name,
    get_first_output,
    get_shape,
    normalize_result,
    to_matrix,
    to_real,
)
from octave_port.runtime.generic.operators import BINARY_OPERATORS, UNARY_OPERATORS


def _get_size(operand: Operand, dim: Operand = None) -> Operand:
    shape = get_shape(operand)
    if dim is None:
        return np.array([shape], float)
    return normalize_result([[shape[axis] if axis < 2 else 1 for axis in rt.positions(dim)]])


def _count_elements(operand: Operand) -> float:
    return float(math.prod(get_shape(operand)))


def _call_function(function: Operand, *arguments: Operand) -> Operand:
    if type(function) is not Function:
        raise UnsupportedError("a function that is not given as a handle")
    return function.call(*arguments)


def _map_elements(
    select: Callable[[Operand, list[Operand]], Operand], function: Operand, *arrays: Operand
) -> Operand:
    """Return `arrayfun` or `cellfun` with uniform output. `select` indexes one of `arrays`."""
    if not arrays or any(type(array) is str for array in arrays):
        raise UnsupportedError("an option or a text argument")
    if len(set(map(get_shape, arrays))) > 1:
        raise ValueError("the arrays to map over differ in size")
    results = []
    for index in range(1, int(_count_elements(arrays[0])) + 1):
        elements = (get_first_output(select(array, [float(index)])) for array in arrays)
        results.append(get_first_output(_call_function(function, *elements)))
    if any(type(result) is str for result in results):
        raise UnsupportedError("a function that returns text")
    if not SCALAR_TYPES.issuperset(map(type, results)):
        raise ValueError("the function to map must return scalars")
    return normalize_result(np.reshape(results, get_shape(arrays[0]), order="F"))


def _create_struct(*arguments: Operand) -> Operand:
    if "cell" in map(get_class_name, arguments) or {*map(type, arguments[::2])} - {str}:
        raise UnsupportedError("arguments other than pairs of a name and a value that is no cell")
    return dict(zip(arguments[::2], arguments[1::2], strict=True))


def _are_equal(first: Operand, second: Operand) -> bool:
    if {get_class_name(first), get_class_name(second)} - {"double", "logical", "char"}:
        raise UnsupportedError("a cell, struct or handle argument")
    return np.array_equal(to_matrix(first), to_matrix(second))


def _are_same_text(first: Operand, second: Operand) -> bool:
    if "cell" in (get_class_name(first), get_class_name(second)):
        raise UnsupportedError("a cell argument")
    return type(first) is type(second) is str and first == second


def _select_by_mask(mask: Operand, if_true: Operand, if_false: Operand) -> Operand:
    """Return `merge(mask, if_true, if_false)`."""
    flags = rt.logical(to_real(mask))
    if flags.size == 1:
        return if_true if flags.item() else if_false
    if {get_shape(if_true), get_shape(if_false)} - {flags.shape, (1, 1)}:
        raise ValueError("the arguments of merge differ in size")
    return normalize_result(np.where(flags, to_matrix(if_true), to_matrix(if_false)))


def _fold_operands(function: Callable[..., Operand]) -> Callable[..., Operand]:
    return lambda first, second, *others: reduce(function, others, function(first, second))


def _reject_logical(function: Callable[..., Operand]) -> Callable[..., Operand]:
    def call_function(*operands: Operand) -> Operand:
        if any(type(x) is not float and get_class_name(x) == "logical" for x in operands):
            raise UnsupportedError("a logical argument")
        return function(*operands)

    return call_function


# A logical argument of these is an error in some versions of Octave.
_FLOATING_POINT_NAMES = (
    "atan2 atan2d cosd deg2rad dot eps expm hypot inv mod norm nthroot pinv polyval rad2deg rem "
    "sind std tand var"
)
_NUMERIC_BUILTINS = ELEMENTWISE_BUILTINS | MATRIX_BUILTINS | {"norm": compute_norm}
_OPERATOR_BUILTINS: dict[str, Callable[..., Operand]] = {
    **dict(BINARY_OPERATORS.values()),
    **dict(UNARY_OPERATORS.values()),
}

# Each takes operands, and returns an operand or a tuple of all its outputs.
BUILTINS: dict[str, Callable[..., Operand]] = {
    **_OPERATOR_BUILTINS,
    **{
        name: _fold_operands(_OPERATOR_BUILTINS[name])
        for name in ("plus", "times", "mtimes", "and", "or")
    },
    **_NUMERIC_BUILTINS,
    **{name: _reject_logical(_NUMERIC_BUILTINS[name]) for name in _FLOATING_POINT_NAMES.split()},
    "horzcat": lambda *operands: concatenate_rows([operands]),
    "vertcat": lambda *operands: concatenate_rows([[operand] for operand in operands]),
    "size": lambda x, dim=None: _get_size(x, None if dim is None else to_real(dim)),
    "numel": _count_elements,
    "length": lambda x: _count_elements(x) and float(max(get_shape(x))),
    "rows": lambda x: float(get_shape(x)[0]),
    "columns": lambda x: float(get_shape(x)[1]),
    "isempty": lambda x: 0 in get_shape(x),
    "isscalar": lambda x: get_shape(x) == (1, 1),
    "isnumeric": lambda x: get_class_name(x) == "double",
    "ischar": lambda x: type(x) is str,
    "isreal": lambda x: (
        get_class_name(x) in ("double", "logical", "char") and not np.iscomplexobj(x)
    ),
    "isequal": _are_equal,
    "strcmp": _are_same_text,
    "merge": _select_by_mask,
    "ifelse": _select_by_mask,
    "struct": _create_struct,
    "deal": lambda first, *others: (first, *others) if others else first,
    "feval": _call_function,
    "arrayfun": partial(_map_elements, index_or_call),
    "cellfun": partial(_map_elements, index_cell),
}
