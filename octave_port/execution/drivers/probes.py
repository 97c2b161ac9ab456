"""The arguments on which a returned function is called, in both languages.

They are a function of the case alone, computed with exactly rounded operations, so a recording made
on another machine has the same ones. `octave_port_sample_handles.m` repeats the limits.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from ...values.model import Array, CellArray, FunctionHandle, SparseMatrix, Struct

MAX_ARITY = 3
# A function that a returned function returns is called too, and one at the next level is not.
MAX_FUNCTION_LEVELS = 2
# A key is this multiple of the arity, plus the index of the probe.
KEYS_PER_ARITY = 100
# Each call is stored with its arguments, so a larger dimension of the case gets no vector.
MAX_VECTOR_LENGTH = 5_000
# Of an array's magnitude. A perturbed array of integers is closer than this to integers.
_INTEGER_TOLERANCE = 1e-5
# Multiples of the golden ratio, modulo 1, are distinct and evenly spread.
_GOLDEN_FRACTION = 0.6180339887498949
# Enough for the state of a small system of differential equations.
_FIXED_LENGTH = 3
_DEFAULT_RANGE = (-1.0, 2.0)
# Of a range's magnitude. A narrower one, even if perturbed, would give a vector of equal entries,
# which hides a wrong order or index.
_MIN_RANGE_WIDTH = 1e-4

# By arity, groups of probes, each of which names its arguments. The probes of a group differ only
# in their numbers, so an indexing error in one is expected in the later ones.
_PROBE_GROUPS = [
    [[""]],
    [
        ["a", "b", "inside", "lower", "upper", "inside2"],
        ["one", "three"],
        *[[name] for name in ("column", "row", "column2", "fixed_column", "fixed_row")],
    ],
    [
        ["a b", "c a", "inside inside2", "upper lower"],
        ["one three"],
        *[[f"a {name}"] for name in ("column", "row", "column2", "fixed_column", "fixed_row")],
        ["column other_column"],
        ["fixed_column c"],
        ["fixed_row fixed_row"],
    ],
    [
        ["a b c", "c a b", "inside inside2 a"],
        ["three one three"],
        *[[f"a {name} c"] for name in ("column", "row", "fixed_column")],
        ["column other_column c"],
        ["fixed_column a c"],
        ["fixed_row fixed_row fixed_row"],
    ],
]


def _list_probes() -> Iterator[tuple[int, int, list[str]]]:
    """Yield the key, the group index and the argument names of each probe."""
    for arity, groups in enumerate(_PROBE_GROUPS):
        probes = [(index, probe.split()) for index, group in enumerate(groups) for probe in group]
        for index, (group_index, names) in enumerate(probes):
            yield arity * KEYS_PER_ARITY + index, group_index, names


PROBES = {key: names for key, _, names in _list_probes()}
ARGUMENT_NAMES = sorted({name for names in PROBES.values() for name in names})


def build_probe_table() -> Array:
    """Return a row for each probe: its key, arity, group and arguments, padded with 0.

    An argument is an index in ARGUMENT_NAMES, from 1.
    """
    table = np.zeros((len(PROBES), 3 + MAX_ARITY))
    for row, (key, group_index, names) in zip(table, _list_probes(), strict=True):
        indices = [ARGUMENT_NAMES.index(name) + 1 for name in names]
        row[: 3 + len(names)] = key, len(names), group_index, *indices
    return table


def create_probe_arguments(case: Iterable[object]) -> dict[str, Array]:
    """Return the arguments for `case`, by name, except those that need a missing range or size."""
    ranges, lengths = _measure_case(case)
    scalars = {"a": 0.37, "b": -1.29, "c": 2.63, "one": 1, "three": 3}
    lower, upper = ranges[0] if ranges else _DEFAULT_RANGE
    if ranges:
        lower2, upper2 = ranges[:2][-1]
        scalars |= {"lower": lower, "upper": upper, "inside": _interpolate(lower, upper, 0.41)}
        scalars["inside2"] = _interpolate(lower2, upper2, 0.83)
    arguments = {name: np.array(scalar) for name, scalar in scalars.items()}
    if upper - lower <= _MIN_RANGE_WIDTH * abs(upper):
        lower, upper = _DEFAULT_RANGE
    fixed_column = _create_column(_FIXED_LENGTH, lower, upper)
    arguments |= {"fixed_column": fixed_column, "fixed_row": fixed_column.T}
    for name, length in zip(("column", "column2"), lengths, strict=False):
        arguments[name] = _create_column(length, *_DEFAULT_RANGE)
    if lengths:
        arguments["row"] = arguments["column"].T
        arguments["other_column"] = _create_column(lengths[0], 1.7, -0.6)
    return arguments


def select_arguments(key: int, arguments: Mapping[str, Array]) -> tuple[Array, ...] | None:
    """Return those of `arguments` that the probe `key` passes, or None if one is absent."""
    names = PROBES[key]
    return tuple(arguments[name] for name in names) if arguments.keys() >= set(names) else None


def _interpolate(lower: float, upper: float, fraction: Any) -> Any:
    return lower * (1 - fraction) + upper * fraction


def _create_column(length: int, lower: float, upper: float) -> Array:
    fractions = np.arange(1, length + 1)[:, None] * _GOLDEN_FRACTION % 1
    return np.asarray(_interpolate(lower, upper, fractions))


def _measure_case(case: Iterable[object]) -> tuple[list[tuple[float, float]], list[int]]:
    """Return the ranges of the non-integer arrays in `case`, and its distinct dimensions above 1.

    The non-integer scalars count as one last array. An integer may be an index, which a port may
    receive with another base, so it gives no range.
    """
    ranges: list[tuple[float, float]] = []
    scalars: list[float] = []
    sizes: list[int] = []
    for leaf in _iterate_numeric_leaves(case):
        sizes += leaf.shape
        if isinstance(leaf, SparseMatrix) or leaf.dtype.kind != "f":
            continue
        numbers = leaf[np.isfinite(leaf)]
        distance = np.abs(numbers - np.rint(numbers)).max(initial=0)
        if distance > _INTEGER_TOLERANCE * np.abs(numbers).max(initial=0):
            if leaf.size == 1:
                scalars.append(leaf.item())
            else:
                ranges.append((float(numbers.min()), float(numbers.max())))
    if scalars:
        ranges.append((min(scalars), max(scalars)))
    return ranges, [size for size in dict.fromkeys(sizes) if 1 < size <= MAX_VECTOR_LENGTH]


def _iterate_numeric_leaves(values: Iterable[object]) -> Iterator[Array | SparseMatrix]:
    for value in values:
        match value:
            case np.ndarray() | np.generic() | float():
                yield np.asarray(value)
            case SparseMatrix():
                yield value
            case CellArray():
                yield from _iterate_numeric_leaves(value.items)
            case Struct():
                for items in value.fields.values():
                    yield from _iterate_numeric_leaves(items)
            case FunctionHandle():
                yield from _iterate_numeric_leaves(value.captured_variables.values())
