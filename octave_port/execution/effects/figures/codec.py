"""Convert captured figures to and from a `Value`, for a worker's reply and for recordings."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np

from octave_port.execution.drivers.figures.scene import Flag
from octave_port.execution.drivers.figures.series import (
    GRID_KINDS,
    MAX_LABEL_LENGTH,
    Kind,
    Style,
    Visibility,
    encode_axes,
)
from octave_port.execution.effects.figures.model import Axes, FigureCapture, Series
from octave_port.execution.effects.locations import Location
from octave_port.values.model import Array, CellArray, CharArray, Value

_REQUIRED_COORDINATES = {
    **dict.fromkeys(Kind, ("x", "y")),
    **dict.fromkeys(GRID_KINDS, ("x", "y", "z")),
    **dict.fromkeys([Kind.HORIZONTAL_LINE, Kind.PIE], ("y",)),
    Kind.VERTICAL_LINE: ("x",),
    Kind.HISTOGRAM: ("x", "y", "edges"),
    Kind.QUIVER: ("x", "y", "u", "v"),
    Kind.OTHER: (),
}


def encode_figures(capture: FigureCapture) -> Value:
    return encode_axes(*capture)


def decode_figures(value: Value) -> FigureCapture:
    """Return the figures in the untrusted `value`. Raise ValueError if it is malformed."""
    match value:
        case CellArray(items=(CharArray() as text, *arrays)):
            try:
                description = json.loads(text.text)
                unused_arrays = dict(enumerate(arrays))
                return FigureCapture(
                    tuple(_decode_axes(axes, unused_arrays) for axes in description["axes"]),
                    tuple(map(str, description["notes"])),
                    bool(description["has_invented_values"]),
                )
            except (LookupError, TypeError, AttributeError, OverflowError, RecursionError) as error:
                raise ValueError(f"the description of the figures is invalid: {error!r}") from error
    raise ValueError("the figures are not a cell array that starts with their description")


def _decode_axes(fields: dict[str, Any], arrays: dict[int, Value]) -> Axes:
    left, bottom, width, height = map(float, fields["position"])
    return Axes(
        int(fields["figure_number"]),
        tuple(_decode_series(series, arrays) for series in fields["series"]),
        (left, bottom, width, height),
        {name: str(text)[:MAX_LABEL_LENGTH] for name, text in fields["labels"].items()},
        {name: (float(low), float(high)) for name, (low, high) in fields["limits"].items()},
        frozenset(map(Flag, fields["flags"])),
        str(fields["colormap"]),
        bool(fields["is_truncated"]),
    )


def _decode_series(fields: dict[str, Any], arrays: dict[int, Value]) -> Series:
    """Return a series. It removes its arrays from `arrays`, so no array is counted twice."""
    kind = Kind(fields["kind"])
    data = {
        name: _decode_array(arrays.pop(index), kind in GRID_KINDS and name in ("x", "y", "z"))
        for name, index in fields["data"].items()
    }
    if any(name not in data or not data[name].size for name in _REQUIRED_COORDINATES[kind]):
        raise ValueError(f"a series of {kind=} has only the coordinates {sorted(data)}")
    color, line_style, marker, label = (str(text) for text in fields["style"][:4])
    return Series(
        kind,
        data,
        _decode_location(fields["location"]),
        frozenset(map(str, fields["implicit"])),
        Style(color, line_style, marker, label[:MAX_LABEL_LENGTH], bool(fields["style"][4])),
        Visibility(fields["visibility"]),
        int(fields["view"]),
        int(fields["order"]),
    )


def _decode_array(value: Value, is_grid: bool) -> Array:
    """Return `value` as a vector, unless `is_grid`."""
    if not isinstance(value, np.ndarray) or value.dtype != np.float64:
        raise ValueError("a coordinate of a series is not an array of doubles")
    return np.atleast_1d(value) if is_grid else value.ravel()


def _decode_location(fields: Sequence[Any] | None) -> Location | None:
    return Location(str(fields[0]), int(fields[1]), int(fields[2])) if fields else None
