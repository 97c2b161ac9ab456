"""Construction of matrices: ranges, concatenation, tiling and reshaping."""

import math
import sys
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from octave_port.errors import InputError
from octave_port.runtime.core.arguments import convert_to_scalar, format_size
from octave_port.runtime.core.values import as_matrix, double, get_first_element, whole
from octave_port.runtime.library.indexing import positions

# Octave's relative tolerance for deciding that a range reaches its limit.
_RANGE_TOLERANCE = 3 * sys.float_info.epsilon


def colon(start: ArrayLike, stop: ArrayLike, step: ArrayLike = 1) -> NDArray[Any]:
    """Return `start:step:stop` as a row. It includes `stop` when rounding alone would miss it."""
    if any(np.size(bound) == 0 for bound in (start, stop, step)):
        return np.zeros((1, 0))
    base, limit, stride = (float(get_first_element(bound)) for bound in (start, stop, step))
    if math.isnan(base) or math.isnan(limit) or math.isnan(stride):
        return np.full((1, 1), np.nan)
    row = base + np.arange(_get_range_length(base, limit, stride)) * stride
    if len(row):
        row[0] = base
    if len(row) > 1:
        row[-1] = min(row[-1], limit) if stride > 0 else max(row[-1], limit)
    return row.reshape(1, -1)


def _get_range_length(base: float, limit: float, stride: float) -> int:
    """Return the number of elements of `base:stride:limit`, as Octave counts them."""
    if stride == 0 or (limit < base if stride > 0 else limit > base):
        return 0
    if base + stride > limit if stride > 0 else base + stride < limit:
        return 1
    steps = (limit - base) / stride
    if not math.isfinite(steps):
        raise InputError("a range cannot have infinitely many elements")
    length = math.floor(steps * (1 + _RANGE_TOLERANCE)) + 1

    def ends_at_limit(count: int) -> bool:
        last = base + (count - 1) * stride
        return abs(last - limit) < max(abs(last), abs(limit)) * _RANGE_TOLERANCE

    return next(filter(ends_at_limit, (length, length - 1, length + 1)), length)


def count(value: ArrayLike) -> int:
    """Return `value` as a size, as `zeros` reads it: a negative or empty one is 0."""
    return max(whole(get_first_element(value)), 0) if np.size(value) else 0


def size(value: ArrayLike) -> tuple[int, int]:
    """Return the shape that `zeros(value)` has: `n` is n x n, and `[m n]` is m x n."""
    sizes = [count(entry) for entry in as_matrix(value).flat]
    if len(sizes) not in (1, 2):
        raise InputError(f"expected one or two sizes, but got {len(sizes)}")
    return sizes[0], sizes[-1]


def hstack(*pieces: ArrayLike) -> NDArray[Any]:
    """Return `[a, b]`, which skips `[]` and any empty vector whose height does not match."""
    return _concatenate_matrices(pieces, axis=1)


def vstack(*pieces: ArrayLike) -> NDArray[Any]:
    """Return `[a; b]`, which skips `[]` and any empty vector whose width does not match."""
    return _concatenate_matrices(pieces, axis=0)


def _concatenate_matrices(pieces: Sequence[ArrayLike], axis: int) -> NDArray[Any]:
    """Return `pieces` joined along `axis`, with Octave's rules for empty operands."""
    matrices = [as_matrix(piece) for piece in pieces]
    included: list[NDArray[Any]] = []
    shape = [0, 0]
    for piece in matrices:
        if piece.shape[1 - axis] == shape[1 - axis]:
            included.append(piece)
            shape[axis] += piece.shape[axis]
        elif piece.shape == (0, 0):
            continue
        elif sum(shape) == 1 and sum(piece.shape) == 1:
            included, shape = [], [0, 0]
        elif sum(shape) <= 1:
            included, shape = [piece], list(piece.shape)
        elif sum(piece.shape) != 1:
            raise InputError(f"cannot join {shape[0]} x {shape[1]} and {format_size(piece)}")
    dtype = np.result_type(*matrices)
    return np.concatenate(included, axis, dtype=dtype) if included else np.zeros((0, 0), dtype)


def repmat(value: ArrayLike, *times: ArrayLike) -> NDArray[Any]:
    """Return `value` tiled by `times`, which are sizes as `zeros` takes them."""
    shape = size(times[0] if len(times) == 1 else hstack(*(np.ravel(n)[None] for n in times)))
    return np.tile(as_matrix(value), shape)


def reshape(value: ArrayLike, *sizes: ArrayLike) -> NDArray[Any]:
    """Return `value` in the shape `sizes`, in column-major order. An empty size is inferred."""
    if len(sizes) == 1:
        sizes = tuple(as_matrix(sizes[0]).flat)
    if len(sizes) != 2 or any(np.size(n) and whole(n) < 0 for n in sizes):
        raise InputError("reshape takes two sizes, neither of them negative")
    return as_matrix(value).reshape([whole(n) if np.size(n) else -1 for n in sizes], order="F")


def diag(value: ArrayLike, k: ArrayLike = 0) -> NDArray[Any]:
    """Return a matrix with the vector `value` on diagonal `k`, or that diagonal as a column."""
    x = as_matrix(value)
    if x.shape == (0, 0):
        return x.copy()
    if 1 in x.shape:
        return np.diag(x.ravel(), whole(k))
    return x.diagonal(whole(k)).reshape(-1, 1).copy()


def linspace(start: ArrayLike, stop: ArrayLike, points: ArrayLike = 100) -> NDArray[Any]:
    """Return a row of evenly spaced `points`. A single point is `stop`; NumPy's is `start`."""
    start, stop = convert_to_scalar(start, "start"), convert_to_scalar(stop, "stop")
    if (length := int(convert_to_scalar(points, "the number of points"))) == 1:
        return np.full((1, 1), stop)
    return np.linspace(start, stop, max(length, 0)).reshape(1, -1)


def scatter(
    rows: ArrayLike, columns: ArrayLike, values: ArrayLike, *shape: ArrayLike
) -> NDArray[Any]:
    """Return `full(sparse(rows, columns, values, m, n))`: values with equal subscripts add up."""
    i, j = positions(rows), positions(columns)
    extent = (i.max(initial=-1) + 1, j.max(initial=-1) + 1)
    total = np.zeros([whole(n) for n in shape] or extent)
    i, j, amounts = np.broadcast_arrays(i, j, double(values).ravel(order="F"))
    np.add.at(total, (i, j), amounts)
    return total


def accumarray(index: ArrayLike, values: ArrayLike, shape: ArrayLike | None = None) -> NDArray[Any]:
    """Return the sums of `values`, grouped by the one or two subscripts in each row of `index`."""
    subscripts = double(index)
    if subscripts.shape[1] not in (1, 2):
        raise InputError("accumarray takes one or two columns of subscripts")
    columns = subscripts[:, 1:] if subscripts.shape[1] == 2 else 1
    return scatter(subscripts[:, :1], columns, values, *(() if shape is None else size(shape)))


def arrayfun(function: Callable[..., ArrayLike], *values: ArrayLike) -> NDArray[Any]:
    """Return the matrix of `function` applied to corresponding elements of `values`."""
    matrices = [as_matrix(value) for value in values]
    if len({x.shape for x in matrices}) > 1:
        raise InputError("arrayfun needs arrays of one size")
    elements = zip(*(x.flat for x in matrices), strict=True)
    results = [as_matrix(function(*arguments)).item() for arguments in elements]
    return as_matrix(np.reshape(results, matrices[0].shape))
