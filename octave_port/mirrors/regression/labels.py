"""Checks on the labels of pandas objects, which conversion to an array discards.

Labels are found by attribute, so pandas is never imported.
"""

from itertools import combinations
from typing import Any

import numpy as np

from octave_port.errors import InputError

_POSITIONAL_ADVICE = "or pass .to_numpy() to pair them by position"


def get_index(value: object) -> Any:
    """Return the index of a Series or a data frame, or None."""
    index = getattr(value, "index", None)
    return index if hasattr(index, "equals") else None  # `list.index` is a method


def get_feature_labels(value: object) -> list[Any] | None:
    """Return the labels along a Series or a one-column data frame; else its columns, or None."""
    index, columns = get_index(value), getattr(value, "columns", None)
    if index is not None and (columns is None or len(columns) == 1 != len(index)):
        return list(index)
    return None if columns is None else list(columns)


def is_default_index(labels: Any) -> bool:
    """Return whether `labels` are 0, 1, 2, ..., which pandas assigns by default."""
    return list(labels) == list(range(len(labels)))


def validate_regression_labels(X: object, y: object, theta: object = None) -> None:
    """Raise an `InputError` if labels contradict pairing `y` and `theta` with `X` by position."""
    X_index = get_index(X)
    if X_index is None:
        return
    y_index = get_index(y)
    if y_index is not None and _has_index_conflict(X_index, y_index):
        raise InputError(
            "X and y have different indexes, so their rows may not correspond. "
            f"Align them, as in y.loc[X.index], {_POSITIONAL_ADVICE}"
        )
    if (theta_index := get_index(theta)) is not None:
        _validate_label_order({"X": list(getattr(X, "columns", ())), "theta": list(theta_index)})


def _has_index_conflict(first: Any, second: Any) -> bool:
    """Return whether the pandas indexes `first` and `second` contradict pairing by position."""
    if len(first) != len(second) or first.equals(second):
        return False  # different lengths are reported as sizes
    if is_default_index(first) or is_default_index(second):
        # A frame built from an array has lost its labels, so only a permutation is evidence.
        return set(first) == set(second) and list(first) != list(second)
    return True


def validate_feature_order(**arguments: object) -> None:
    """Raise an `InputError` if two arguments list the same features in different orders."""
    labels_by_argument = {}
    for name, value in arguments.items():
        if type(value) is not np.ndarray and (labels := get_feature_labels(value)):
            labels_by_argument[name] = labels
    if len(labels_by_argument) > 1:
        _validate_label_order(labels_by_argument)


def _validate_label_order(labels_by_argument: dict[str, list[Any]]) -> None:
    """Raise an `InputError` if two arguments have their shared labels in different orders.

    Only shared labels are compared, since theta has one more for the intercept.
    """
    for (first_name, first), (second_name, second) in combinations(labels_by_argument.items(), 2):
        shared = set(first) & set(second)
        first_order, second_order = (
            [label for label in labels if label in shared] for labels in (first, second)
        )
        if first_order != second_order:
            raise InputError(
                f"{first_name} and {second_name} have their labels in different orders: "
                f"{first_order} and {second_order}. Reorder one, {_POSITIONAL_ADVICE}"
            )
