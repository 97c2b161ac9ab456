"""Indexing with `()`, `{}` and `.`, and concatenation with `[]` and `{}`."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from octave_port import runtime as rt
from octave_port.runtime.generic.operands import (
    SCALAR_TYPES,
    Container,
    Function,
    Operand,
    UnsupportedError,
    get_class_name,
    get_shape,
    normalize_result,
    to_matrix,
    to_real,
)

# Octave, too, passes a colon subscript as this text.
COLON = ":"


def index_or_call(base: Operand, arguments: Sequence[Operand]) -> Operand:
    """Return `base(arguments)`."""
    if type(base) is Function:
        return base.call(*arguments)
    if type(base) is np.ndarray and len(arguments) == 1:
        index = arguments[0]
        if type(index) is float and 1 <= index <= base.size and index.is_integer():
            element = base.T.item(int(index) - 1)
            return normalize_result(element) if type(element) is complex else element
    if type(base) is dict:
        base = Container.from_items([base], (1, 1), is_cell=False)
    if type(base) is Container:
        items = _select_elements(base.items, arguments)
        is_struct = items.size == 1 and not base.is_cell
        return items.item() if is_struct else Container(items, base.is_cell)
    selected = _select_elements(to_matrix(base), arguments)
    if type(base) is not str:
        return normalize_result(selected)
    if len(selected) > 1 or not base.isascii():
        raise UnsupportedError("an index into text whose result is not an ASCII row")
    return selected.astype(np.uint8).tobytes().decode()


def _select_elements(x: NDArray[Any], subscripts: Sequence[Operand]) -> NDArray[Any]:
    """Return `x(subscripts)`, for `x` of any dtype."""
    if not subscripts:
        return x
    if len(subscripts) == 1:
        if _is_colon(subscripts[0]):
            return x.reshape(-1, 1, order="F")
        selected: NDArray[Any]
        if x.dtype == object:
            indices = _select_elements(np.arange(float(x.size)).reshape(x.T.shape).T, subscripts)
            selected = x.ravel(order="F")[indices.astype(np.intp)]
        else:
            selected = rt.take(x, to_real(subscripts[0]))
        return selected
    sizes = (*x.shape, *[1] * (len(subscripts) - 2))
    rows, columns, *others = (
        np.arange(size) if _is_colon(subscript) else rt.positions(to_real(subscript))
        for subscript, size in zip(subscripts, sizes, strict=True)
    )
    if any(len(indices) != 1 for indices in others):
        raise UnsupportedError("an index whose result has more than two dimensions")
    for indices, size in zip((rows, columns, *others), sizes, strict=True):
        if len(indices) and indices.max() >= size:
            raise IndexError(f"index {indices.max() + 1} is out of bound {size}")
    return x.take(rows, 0).take(columns, 1)


def _is_colon(subscript: Operand) -> bool:
    return type(subscript) is str and subscript == COLON


def index_cell(base: Operand, subscripts: Sequence[Operand]) -> tuple[Operand, ...]:
    """Return the comma-separated list `base{subscripts}`."""
    if get_class_name(base) != "cell":
        raise ValueError(f"'{{' is undefined for a value of class {get_class_name(base)}")
    return tuple(_select_elements(base.items, subscripts).ravel(order="F"))


def get_field(base: Operand, name: Operand) -> tuple[Operand, ...]:
    """Return the comma-separated list `base.(name)`."""
    if get_class_name(base) != "struct" or type(name) is not str:
        raise ValueError(f"a value of class {get_class_name(base)} has no field {name!r}")
    elements = [base] if type(base) is dict else base.items.ravel(order="F")
    if any(name not in element for element in elements):
        raise ValueError(f"the struct has no field {name!r}")
    return tuple(element[name] for element in elements)


def get_end(base: Operand, subscript_index: int, subscript_count: int) -> float:
    """Return `end` in the 0-based `subscript_index` of `subscript_count` subscripts of `base`."""
    sizes = get_shape(base)[subscript_index:]
    return float(math.prod(sizes if subscript_index == subscript_count - 1 else sizes[:1]))


def concatenate_rows(rows: Sequence[Sequence[Operand]]) -> Operand:
    """Return the matrix literal that has `rows`."""
    types = {type(element) for row in rows for element in row}
    if not types:
        return np.zeros((0, 0))
    if types == {float} and len(set(map(len, rows))) == 1:
        return normalize_result(rows)
    if types == {str} and len(rows) == 1:
        return "".join(rows[0])
    if not types <= {np.ndarray, *SCALAR_TYPES}:
        raise UnsupportedError("a concatenation of cells, structs, or text with numbers or in rows")
    matrices = [rt.hstack(*map(to_matrix, row)) for row in rows if row]
    return normalize_result(rt.vstack(*matrices))


def create_cell(rows: Sequence[Sequence[Operand]]) -> Container:
    """Return the cell literal that has `rows`."""
    if len(set(map(len, rows))) > 1:
        raise ValueError("the rows of a cell literal differ in length")
    items = [item for column in zip(*rows, strict=True) for item in column]
    if any(get_class_name(item) == "cell" and 0 in get_shape(item) for item in items):
        raise UnsupportedError("an empty cell array inside a cell literal")
    return Container.from_items(items, (len(rows), len(rows[0]) if rows else 0))
