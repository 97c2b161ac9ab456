"""Indexing where NumPy's rules are not Octave's.

NumPy counts a negative index from the end, truncates a slice, is row-major and never grows an
array. `position`, `positions` and `span` turn Octave's indices into 0-based ones, with its errors.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from octave_port.errors import InputError
from octave_port.runtime.core.arguments import format_size
from octave_port.runtime.core.values import as_matrix, double, is_vector, whole
from octave_port.runtime.library.elementwise import logical

# 0-based: an int, a slice, a list or a 1-D array of ints; or a pair of them, as `np.s_` makes.
Subscript: TypeAlias = Any
_COLON = slice(None)
# An index from this magnitude up overflows `np.intp`.
_INDEX_LIMIT = 2**63


def position(index: ArrayLike) -> int:
    """Return the 1-based `index` as a 0-based int."""
    number = index if type(index) is int else whole(index)
    if number < 1:
        raise IndexError(f"index {number} is out of bounds: Octave counts from 1")
    return number - 1


def positions(index: ArrayLike) -> NDArray[np.intp]:
    """Return the 0-based indices that a mask or an array of indices selects, column-major."""
    flat = as_matrix(index).ravel(order="F")
    if flat.dtype == bool:
        return np.flatnonzero(flat)
    if flat.size and not (
        flat.min() >= 1 and flat.max() < _INDEX_LIMIT and (flat == np.floor(flat)).all()
    ):
        raise IndexError("indices must be whole numbers from 1")
    return flat.astype(np.intp) - 1


def span(start: int, stop: int) -> NDArray[np.intp]:
    """Return the 1-based `start:stop` as 0-based indices. Unlike a slice, it is not truncated."""
    return np.arange(position(start), stop) if start <= stop else np.arange(0)


def sub2ind(shape: ArrayLike, rows: ArrayLike, columns: ArrayLike) -> NDArray[Any]:
    """Return the 1-based, column-major linear indices of `rows` and `columns` in `shape`."""
    i, j = double(rows), double(columns)
    if i.shape != j.shape:
        raise InputError(f"the subscripts differ in size: {format_size(i)} and {format_size(j)}")
    sizes = [whole(n) for n in as_matrix(shape).flat]
    indices = np.ravel_multi_index((positions(i), positions(j)), sizes, order="F")
    return indices.reshape(i.shape, order="F") + 1.0


def take(value: ArrayLike, index: ArrayLike) -> NDArray[Any]:
    """Return `value(index)`, shaped like `index`, except that a vector keeps its orientation."""
    x, index = as_matrix(value), as_matrix(index)
    if index.dtype == bool and index.shape == x.shape and min(x.shape) > 1:
        masked_entries: NDArray[Any] = x.T[index.T]
        return masked_entries.reshape(-1, 1)
    indices = positions(index)
    shape: tuple[int, ...] = index.shape
    if index.dtype == bool:
        if index.size == 1:
            shape = (len(indices), len(indices))
        else:
            shape = (1, len(indices)) if len(index) == 1 else (len(indices), 1)
    if is_vector(x) and (shape[0] == 1) != (shape[1] == 1):
        shape = (1, len(indices)) if len(x) == 1 else (len(indices), 1)
    selected = x[indices % max(len(x), 1), indices // max(len(x), 1)]
    return selected.reshape(shape, order="F")


def assign(target: ArrayLike | None, where: Subscript, value: ArrayLike) -> NDArray[Any]:
    """Return `target` after `target(where) = value`, grown with zeros if `where` exceeds it.

    The result may or may not be `target` itself. A logical array stays logical. A `target` of None
    is a variable that does not exist yet.
    """
    source = as_matrix(value)
    x = np.zeros((0, 0), source.dtype) if target is None else as_matrix(target)
    if source.dtype == complex:
        x = x.astype(complex, copy=False)
    elif x.dtype == bool:
        source = logical(source)
    if type(where) is int and 0 <= where < x.size and source.size == 1:
        x[where % len(x), where // len(x)] = source[0, 0]
        return x
    if isinstance(where, tuple):
        return _assign_block(x, where[0], where[1], source)
    indices = _resolve_subscript(where, x.size)
    if source.size not in (1, len(indices)):
        raise InputError(f"cannot put {format_size(source)} values in {len(indices)} places")
    if (required_size := _get_extent(indices)) > x.size:
        if len(x) <= 1:
            x = _grow_matrix(x, 1, required_size)
        elif x.shape[1] == 1:
            x = _grow_matrix(x, required_size, 1)
        else:
            raise IndexError(f"a {format_size(x)} matrix cannot grow by a single index")
    if len(indices):
        x[indices % len(x), indices // len(x)] = source.ravel(order="F")
    return x


def _assign_block(
    x: NDArray[Any], row_subscript: Subscript, column_subscript: Subscript, source: NDArray[Any]
) -> NDArray[Any]:
    """Return `x` after `x(row_subscript, column_subscript) = source`."""
    height, width = x.shape
    if height == width == 0:
        height, width = _infer_colon_lengths(row_subscript, column_subscript, source)
    rows = _resolve_subscript(row_subscript, height)
    columns = _resolve_subscript(column_subscript, width)
    block = (len(rows), len(columns))
    if source.size != 1:
        if [n for n in block if n != 1] != [n for n in source.shape if n != 1]:
            if source.size == 0 and 0 in block:
                return x
            raise InputError(
                f"cannot put {format_size(source)} values in {block[0]} x {block[1]} places"
            )
        source = source.reshape(block)
    x = _grow_matrix(x, max(len(x), _get_extent(rows)), max(x.shape[1], _get_extent(columns)))
    x[rows[:, None], columns] = source
    return x


def _infer_colon_lengths(
    row_subscript: Subscript, column_subscript: Subscript, source: NDArray[Any]
) -> tuple[int, ...]:
    """Return the length of each colon in an assignment to `[]`, which `source` determines."""
    pair, lengths = (row_subscript, column_subscript), source.shape
    if any(
        not _is_colon(subscript) and len(_resolve_subscript(subscript, 0)) == 1
        for subscript in pair
    ):
        lengths = (next((n for n in source.shape if n != 1), 1),) * 2
    return tuple(
        n if _is_colon(subscript) else 0 for subscript, n in zip(pair, lengths, strict=True)
    )


def columns_of_octave7(x: NDArray[Any]) -> NDArray[Any]:
    """Return the columns that `for` iterates over. Only Octave 7 skips a matrix of no rows."""
    return x.T[:, :, None] if len(x) else x


def delete(target: ArrayLike, where: Subscript) -> NDArray[Any]:
    """Return `target` after `target(where) = []`."""
    x = as_matrix(target)
    if not isinstance(where, tuple):
        return _delete_elements(x, where)
    for axis in (0, 1):
        if _is_colon(where[1 - axis]):
            return np.delete(x, _resolve_subscript(where[axis], x.shape[axis]), axis)
    if any(
        len(_resolve_subscript(subscript, n)) == 0
        for subscript, n in zip(where, x.shape, strict=True)
    ):
        return x
    raise IndexError("to delete, one of the two indices must be a colon")


def _delete_elements(x: NDArray[Any], where: Subscript) -> NDArray[Any]:
    """Return `x` without the elements at the linear indices `where`."""
    if _is_colon(where):
        return np.zeros((0, 0), x.dtype)
    indices = _resolve_subscript(where, x.size)
    if len(indices) == 0:
        return x
    if len(indices) > 1 and 1 not in x.shape:
        # Octave's result is a row or a column, depending on how the index is stored.
        raise IndexError("delete several elements of a matrix as whole rows or columns")
    remaining = np.delete(x.ravel(order="F"), indices)
    return remaining.reshape(-1, 1) if x.shape[1] == 1 and len(x) != 1 else remaining.reshape(1, -1)


def _is_colon(subscript: Subscript) -> bool:
    return isinstance(subscript, slice) and subscript == _COLON


def _resolve_subscript(subscript: Subscript, length: int) -> NDArray[np.intp]:
    """Return the 0-based indices that `subscript` selects along an axis of `length`."""
    if isinstance(subscript, slice):
        return np.arange(*subscript.indices(max(length, subscript.stop or 0)))
    if isinstance(subscript, int | np.integer):
        return np.array([subscript + length if subscript < 0 else subscript])
    return np.asarray(subscript, dtype=np.intp)


def _get_extent(indices: NDArray[np.intp]) -> int:
    """Return the smallest axis length that contains all of `indices`."""
    return int(indices.max()) + 1 if len(indices) else 0


def _grow_matrix(x: NDArray[Any], rows: int, columns: int) -> NDArray[Any]:
    """Return `x` padded with zeros to `rows` x `columns`."""
    if x.shape == (rows, columns):
        return x
    grown = np.zeros((rows, columns), x.dtype)
    if x.size:
        grown[: len(x), : x.shape[1]] = x
    return grown
