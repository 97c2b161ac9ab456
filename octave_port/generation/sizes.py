"""Choose values for the size names of an input spec, by rejection sampling."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from octave_port.errors import InputError
from octave_port.generation.limits import LARGE_CASE_ELEMENTS, MAX_ELEMENTS_PER_CASE
from octave_port.spec.model import (
    SQUARE_MODIFIERS,
    Expression,
    InputSpec,
    Sizes,
    evaluate_expression,
    list_names,
)
from octave_port.values.model import Array

# Enough entries for the rare lengths to appear, and few enough to sort and convert quickly.
_MAX_POOL_SIZE = 4096
# With this many allowed entries there is enough variety, and no round with larger sizes is drawn.
_MIN_POOL_SIZE = 200
# Enough for a constraint that one candidate in a hundred meets.
_CANDIDATES_PER_ROUND = 20_000
# Mostly small, to be quick and readable. Past 16, NumPy's sums and sorts change method.
_LENGTHS = np.array([0, 1, 2, 3, 4, 5, 6, 7, 9, 12, 17, 24, 33])
_LENGTH_WEIGHTS = np.array([8, 14, 20, 20, 15, 10, 7, 4, 3, 2, 2, 1.5, 1])
MAX_RANDOM_LENGTH = int(_LENGTHS[-1])
# For each round, the bound of its large sizes, for constraints such as `m > 1000`. 0 is for none.
_LARGE_SIZE_BOUNDS = (0, 10, 100, 1000, 10_000, 1_000_000)
_FIRST_WIDE_ROUND = _LARGE_SIZE_BOUNDS.index(100)
# Lengths up to this are drawn often anyway.
_MAX_COMMON_LENGTH = 6
# How often all sizes are equal, which hides a transposition from shape checks.
_SQUARE_PROBABILITY = 0.06
# How often one size is within 1 of a literal in the reference, which may be a threshold on it.
_NEAR_LITERAL_PROBABILITY = 0.03
# A larger literal is not tried as a size, since such cases would be slow.
MAX_LITERAL_SIZE = 300
# How often a size within its declared range is left as drawn. The rest cover the entire range.
_RETAIN_PROBABILITY = 0.9
# Far above any allowed size, and still exact as an integer or a double.
_MAX_CANDIDATE_SIZE = 2**31


def generate_size_pool(
    spec: InputSpec, seed: int, literals: tuple[float, ...] = (), *, is_wide: bool = False
) -> list[Sizes]:
    """Return sizes that `spec` allows, smallest first, each repeated in proportion to its weight.

    With `is_wide`, many are uniform up to 100. Raises InputError if none are found within
    MAX_ELEMENTS_PER_CASE.
    """
    rng = np.random.default_rng(seed)
    # In each table, a row is an element count followed by the sizes.
    tables: list[Array] = []
    large_tables: list[Array] = []
    is_satisfiable = False
    bounds = _LARGE_SIZE_BOUNDS[_FIRST_WIDE_ROUND if is_wide else 0 :]
    for candidates in _generate_candidates(spec, rng, literals, bounds):
        sizes = dict(zip(spec.size_names, candidates.T, strict=True))
        is_allowed = np.broadcast_to(spec.allows_sizes(sizes), len(candidates))
        element_counts = np.broadcast_to(count_case_elements(spec, sizes), len(candidates))
        is_satisfiable |= bool(is_allowed.any())
        table = np.column_stack([element_counts, candidates])[is_allowed]
        tables.append(table[table[:, 0] <= LARGE_CASE_ELEMENTS])
        large_tables.append(table[table[:, 0] <= MAX_ELEMENTS_PER_CASE])
        if sum(map(len, tables)) >= _MIN_POOL_SIZE:
            break
    pool = np.concatenate(tables if any(map(len, tables)) else large_tables)[:_MAX_POOL_SIZE]
    if not is_satisfiable:
        raise InputError(f"no sizes were found that satisfy `{spec.text}`{_describe_limits(spec)}")
    if not len(pool):
        raise InputError(
            f"one case of `{spec.text}` holds more than the limit of "
            f"{MAX_ELEMENTS_PER_CASE:,} numbers"
        )
    pool = pool[np.lexsort(pool.T[::-1])]
    return [
        dict(zip(spec.size_names, row, strict=True)) for row in pool[:, 1:].astype(int).tolist()
    ]


def _describe_limits(spec: InputSpec) -> str:
    """Return what the structures of `spec` require of its sizes, to end an error message."""
    requirements = {
        **dict.fromkeys(SQUARE_MODIFIERS, "a square matrix"),
        "orthogonal": "a matrix with at least as many rows as columns",
        "distinct": "as many values in its range as it has entries",
    }
    return "".join(
        f"; `{parameter.name} with {modifier}` needs {requirement}"
        for parameter in spec.all_parameters
        for modifier, requirement in requirements.items()
        if modifier in parameter.modifiers
    )


def count_case_elements(spec: InputSpec, sizes: Mapping[str, Any]) -> Any:
    """Return the number of generated elements: one for each candidate if `sizes` holds arrays."""
    return sum(
        math.prod(evaluate_expression(dimension, sizes) for dimension in parameter.dimensions)
        for parameter in spec.all_parameters
    )


def _generate_candidates(
    spec: InputSpec, rng: np.random.Generator, literals: tuple[float, ...], bounds: Sequence[int]
) -> Iterator[Array]:
    """Yield rounds of ever larger candidates: a row for each, with a column for each size name."""
    row_count = _CANDIDATES_PER_ROUND
    shape = row_count, len(spec.size_names)
    thresholds = [
        n for n in literals if n.is_integer() and _MAX_COMMON_LENGTH < n <= MAX_LITERAL_SIZE
    ]
    constants = [n for constraint in spec.constraints for n in _list_constants(constraint)]
    for upper_bound in bounds:
        sizes = rng.choice(_LENGTHS, shape, p=_LENGTH_WEIGHTS / _LENGTH_WEIGHTS.sum()).astype(float)
        if spec.size_names:
            rows, columns = np.arange(row_count), rng.integers(len(spec.size_names), size=row_count)
            is_square = rng.random(row_count) < _SQUARE_PROBABILITY
            sizes[is_square] = sizes[is_square, :1].clip(max=_MAX_COMMON_LENGTH)
            if thresholds:
                neighbours = rng.choice(thresholds, row_count) + rng.integers(-1, 2, row_count)
                is_chosen = rng.random(row_count) < _NEAR_LITERAL_PROBABILITY
                sizes[rows[is_chosen], columns[is_chosen]] = neighbours[is_chosen]
        if upper_bound:
            # Half of the sizes become large: uniform, or just above a constant in a constraint.
            uniform_sizes = rng.integers(0, upper_bound, shape).astype(float)
            is_uniform = rng.random(shape) < 0.5
            offset_sizes = rng.choice([0, *constants], shape) + sizes
            large_sizes = np.floor(np.where(is_uniform, uniform_sizes, offset_sizes))
            sizes = np.where(rng.random(shape) < 0.5, large_sizes, sizes)
        _apply_ranges_and_equations(spec, sizes, rng)
        yield sizes


def _apply_ranges_and_equations(spec: InputSpec, sizes: Array, rng: np.random.Generator) -> None:
    """Change `sizes` in place to meet the constraints that random candidates would seldom meet."""
    columns = dict(zip(spec.size_names, sizes.T, strict=True))
    for parameter in spec.all_parameters:
        low, high = parameter.lower_bound, parameter.upper_bound
        if parameter.kind == "size" and isinstance(low, float) and isinstance(high, float):
            column = columns[parameter.name]
            if math.isfinite(high):
                uniform_sizes = np.floor(rng.uniform(low, high + 1, len(column)))
                is_retained = rng.random(len(column)) < _RETAIN_PROBABILITY
                is_retained &= (low <= column) & (column <= high)
                column[:] = np.where(is_retained, column, uniform_sizes)
    apply_equations(spec, columns)


def apply_equations(spec: InputSpec, columns: Mapping[str, Array]) -> None:
    """Change the candidates in `columns` in place, to meet equations and square structures."""
    for constraint in spec.constraints:
        match constraint:
            case ("=" | "==", str(name), expression) | ("=" | "==", expression, str(name)):
                if {name, *list_names(expression)} <= columns.keys():
                    values = np.nan_to_num(evaluate_expression(expression, columns))
                    columns[name][:] = np.floor(values.clip(-1, _MAX_CANDIDATE_SIZE))
    for parameter in spec.all_parameters:
        match parameter.dimensions:
            case (str(first), str(second)) if parameter.modifiers.intersection(SQUARE_MODIFIERS):
                # A constraint may have set either size, so each is copied in half of the rows.
                columns[first][::2] = columns[second][::2]
                columns[second][1::2] = columns[first][1::2]


def _list_constants(expression: Expression) -> list[float]:
    """Return the numbers in `expression` that are small enough to be sizes."""
    if isinstance(expression, tuple):
        return _list_constants(expression[1]) + _list_constants(expression[2])
    if isinstance(expression, float) and abs(expression) < _MAX_CANDIDATE_SIZE:
        return [expression]
    return []
