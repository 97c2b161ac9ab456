"""Find the words of a `with` clause that contradict their entry or each other."""

import math
import operator
from collections.abc import Callable, Collection
from typing import Any

import numpy as np

from octave_port.spec.model import SQUARE_MODIFIERS, Parameter, evaluate_expression, list_names

# Above the number of rows of any square matrix that fits in a case.
_MAX_SQUARE_LENGTH = 10_000
_ORTHOGONAL_MODIFIERS = ("orthogonal", "rotation")
# No useful matrix has a word of a pair's first group together with one of its second.
_INCOMPATIBLE_GROUPS: tuple[tuple[Collection[str], Collection[str]], ...] = (
    (("nan", "inf"), ("spd", "nonsingular", *_ORTHOGONAL_MODIFIERS)),
    (("ones",), ("distinct", "symmetric", "spd", *_ORTHOGONAL_MODIFIERS)),
    (("symmetric", "spd"), ("distinct", *_ORTHOGONAL_MODIFIERS)),
    (("sorted",), ("orthogonal", *SQUARE_MODIFIERS)),
)


def find_modifier_conflict(parameter: Parameter, modifier: str) -> str | None:
    """Return why `modifier` cannot be added to `parameter`, or None if it can."""
    if parameter.kind == "text":
        return None if modifier == "empty" else f"`with {modifier}` is not for text"
    for first_group, second_group in _INCOMPATIBLE_GROUPS:
        for other in sorted(parameter.modifiers):
            if (modifier in first_group and other in second_group) or (
                modifier in second_group and other in first_group
            ):
                return f"`{modifier}` cannot be combined with `{other}`"
    return _find_shape_conflict(parameter, modifier) or _find_domain_conflict(parameter, modifier)


def _find_shape_conflict(parameter: Parameter, modifier: str) -> str | None:
    if modifier in SQUARE_MODIFIERS and (
        parameter.dimensions.count(1) == 1 or not _can_relate_lengths(parameter, operator.eq)
    ):
        return f"`with {modifier}` is for a square matrix, as in {parameter.name}[n,n]"
    if modifier == "orthogonal" and not _can_relate_lengths(parameter, operator.ge):
        return "`with orthogonal` is for a matrix with at least as many rows as columns"
    if not parameter.dimensions and modifier not in ("nan", "inf", "nonzero"):
        return f"`with {modifier}` is for arrays"
    if modifier == "sparse" and len(parameter.dimensions) > 2:
        return "a sparse matrix has 2 sizes"
    return None


def _can_relate_lengths(parameter: Parameter, relation: Callable[[Any, Any], Any]) -> bool:
    """Return whether `parameter` is a matrix whose row and column counts can meet `relation`.

    Dimensions with several names are left to the search for sizes.
    """
    if len(parameter.dimensions) != 2:
        return False
    names = {name for dimension in parameter.dimensions for name in list_names(dimension)}
    if len(names) > 1:
        return True
    sizes = dict.fromkeys(names, np.arange(_MAX_SQUARE_LENGTH + 1.0))
    row_count, column_count = (
        evaluate_expression(length, sizes) for length in parameter.dimensions
    )
    return bool(np.any(relation(row_count, column_count) & (column_count >= 1)))


def _find_domain_conflict(parameter: Parameter, modifier: str) -> str | None:
    kind, bounds = parameter.kind, (parameter.lower_bound, parameter.upper_bound)
    is_floating_point = kind in ("real", "complex")
    if modifier in ("nan", "inf") and not is_floating_point:
        return f"only a real or complex argument can hold {modifier}"
    if modifier == "sparse" and parameter.class_name != "double":
        return f"Octave has no sparse matrix of class {parameter.class_name}"
    if modifier in _ORTHOGONAL_MODIFIERS and not is_floating_point:
        return f"`with {modifier}` is not for integer or logical values"
    if modifier in _ORTHOGONAL_MODIFIERS and bounds != (-math.inf, math.inf):
        return f"`with {modifier}` determines the values, so it takes no range"
    if kind == "complex" and modifier in ("rotation", "sorted"):
        return f"`with {modifier}` is not for complex values"
    if kind == "bool" and modifier in ("spd", "distinct", "nonzero"):
        return f"`with {modifier}` is not for logical values"
    if any(map(list_names, bounds)):
        return None
    lower, upper = parameter.evaluate_bounds({})
    if modifier == "spd" and upper <= 0:
        return "`with spd` needs a range with positive values, for the diagonal"
    if modifier in ("nonzero", "nonsingular") and lower == upper == 0:
        return f"`with {modifier}` needs a range with a value other than 0"
    if modifier == "distinct":
        is_fixed_shape = not any(map(list_names, parameter.dimensions))
        value_count = upper - lower + 1 if kind == "int" or lower == upper else math.inf
        if value_count < (math.prod(parameter.evaluate_shape({})) if is_fixed_shape else 2):
            return "the range has too few values for `with distinct`"
    return None
