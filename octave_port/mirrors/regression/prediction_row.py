"""Conversion of the row to predict at, with its values in the order of the features."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from octave_port.errors import InputError
from octave_port.mirrors.regression.column_names import find_columns, get_default_name
from octave_port.mirrors.regression.labels import get_feature_labels, is_default_index
from octave_port.name_lists import format_names
from octave_port.runtime.core.arguments import Matrix, convert_to_doubles, format_size

PredictionRow: TypeAlias = ArrayLike | Mapping[Any, float]


def convert_prediction_row(
    row: PredictionRow, names: Sequence[str] | None, feature_indices: Sequence[int]
) -> Matrix:
    """Return `row` as a finite 1 x n matrix. A labelled row is aligned by name.

    `names` is the table's header, if any, and `feature_indices` are the columns that are features.
    """
    features = [names[index] if names else get_default_name(index) for index in feature_indices]
    labels, entries = _split_labels(row)
    values = convert_to_doubles(entries, "--predict")
    if values.size != max(values.shape, default=1) or (labels and len(labels) != values.size):
        raise InputError(f"--predict takes one row, not {format_size(values)}")
    values = values.reshape(1, -1)
    if labels is not None and not _is_positional(labels, features, names, feature_indices):
        values = values[:, _find_label_order(labels, features, has_header=bool(names))]
    if values.size != len(features):
        raise InputError(
            f"--predict needs one value for each of {format_names(features)}: "
            f"{len(features)}, not {values.size}"
        )
    if not np.isfinite(values).all():
        raise InputError("--predict needs finite numbers")
    return values


def _split_labels(row: Any) -> tuple[list[Any] | None, Any]:
    """Return the row's labels, or None if it has none, and its values."""
    if isinstance(row, list) and len(row) == 1:
        row = row[0]  # as in frame.to_dict("records")
    if isinstance(row, Mapping):
        return list(row), list(row.values())
    if isinstance(row, tuple) and hasattr(row, "_fields"):
        return list(row._fields), row
    return get_feature_labels(row), row


def _is_positional(
    labels: list[Any],
    features: list[str],
    names: Sequence[str] | None,
    feature_indices: Sequence[int],
) -> bool:
    """Return whether `labels` are only the numbers that pandas assigns to unnamed columns."""
    if set(map(str, labels)) == set(features):
        return False
    return is_default_index(labels) or (not names and labels == list(feature_indices))


def _find_label_order(labels: list[Any], features: list[str], has_header: bool) -> list[int]:
    """Return the index in `labels` of each feature, which must have exactly one."""
    label_indices: dict[int, int] = {}
    unknown_labels = []
    for label_index, label in enumerate(map(str, labels)):
        match find_columns(label, features):
            case []:
                unknown_labels.append(repr(label))
            case [feature_index] if feature_index in label_indices:
                raise InputError(f"--predict has more than one value for {label!r}")
            case [feature_index]:
                label_indices[feature_index] = label_index
            case _:
                raise InputError(
                    f"--predict names {label!r}, but more than one column has that name. "
                    "Rename the columns, or pass a list in their order"
                )
    missing = [repr(name) for index, name in enumerate(features) if index not in label_indices]
    if not (missing or unknown_labels):
        return [label_indices[index] for index in range(len(features))]
    if unknown_labels and not has_header:
        raise InputError(
            f"--predict names {format_names(unknown_labels)}, but the data have no column names. "
            "Name the columns, or pass a list in their order"
        )
    problems = []
    if missing:
        problems.append(f"no value for {format_names(missing)}")
    if unknown_labels:
        problems.append(f"an unexpected value for {format_names(unknown_labels)}")
    raise InputError(
        f"--predict has {', and '.join(problems)}. The features are: {format_names(features)}"
    )
