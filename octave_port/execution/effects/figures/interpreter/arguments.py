"""Split the arguments of an Octave plotting call into data, format strings and properties."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from octave_port.execution.drivers.figures.scene import MAX_SHOWN_VALUES
from octave_port.execution.drivers.figures.series import Style
from octave_port.values.model import Array, CellArray, CharArray, SparseMatrix, Value

_COLORS = {
    "black": "#000000",
    "red": "#ff0000",
    "green": "#00ff00",
    "blue": "#0000ff",
    "magenta": "#ff00ff",
    "cyan": "#00ffff",
    "yellow": "#ffff00",
    "white": "#ffffff",
}
_COLORS |= {"k" if name == "black" else name[0]: color for name, color in _COLORS.items()}
_MARKERS = {marker: marker for marker in "+o*.xs^v><|_"} | {"d": "D", "p": "*", "h": "h"}
_MARKERS |= {name: _MARKERS[name[0]] for name in ("square", "diamond", "pentagram", "hexagram")}
_LINE_STYLES = ("--", "-.", "-", ":")
_FORMAT_TOKEN = re.compile(
    "|".join(map(re.escape, sorted([*_COLORS, *_MARKERS, *_LINE_STYLES], key=len, reverse=True)))
    + r"|;[^;]*;|[0-9~#@ ]"
)
_KEYWORDS = frozenset({"filled", "fill", "stacked", "stack", "grouped", "hist", "histc", "flat"})
# Those that Octave accepts as a prefix and that the model reads.
_PROPERTIES = ("xdata", "ydata", "zdata", "cdata", "position", "visible", "string", "parent")


@dataclass
class Arguments:
    # Arrays and format strings, in order.
    positional: list[Any] = field(default_factory=list)
    keywords: set[str] = field(default_factory=set)
    # By lower-case name.
    properties: dict[str, Any] = field(default_factory=dict)

    @property
    def arrays(self) -> list[Array]:
        """Return the real parts of the numeric positional arguments."""
        return [item.real for item in self.positional if isinstance(item, np.ndarray)]

    @property
    def format_string(self) -> str:
        return next((item for item in self.positional if isinstance(item, str)), "")


def convert_value(value: Value) -> Any:
    """Return `value` as an array, a `str` or a list of those. Any other is returned as it is."""
    match value:
        case CharArray() if value.is_text:
            return value.text
        case CharArray() if value.codes.ndim == 2:
            return [row.tobytes().decode(errors="replace").rstrip() for row in value.codes]
        case CellArray():
            return [convert_value(item) for item in value.items]
        case SparseMatrix() if value.shape[0] * value.shape[1] <= MAX_SHOWN_VALUES:
            dense = np.zeros(value.shape, value.data.dtype)
            dense[value.rows, value.columns] = value.data
            return dense
    return value


def parse_properties(items: Sequence[Any]) -> dict[str, Any]:
    """Return the name-value pairs `items` by their full lower-case name."""
    properties = {}
    for name, value in zip(items[::2], items[1::2], strict=False):
        if isinstance(name, str) and len(name) > 1:
            prefix = name.lower()
            properties[next((p for p in _PROPERTIES if p.startswith(prefix)), prefix)] = value
    return properties


def _is_word(text: str) -> bool:
    """Return whether `text` is a keyword or the name of a property, and not a format string."""
    return len(text) > 2 and text.isalpha() and bool(_FORMAT_TOKEN.sub("", text))


def parse_arguments(items: Sequence[Any]) -> Arguments:
    arguments = Arguments()
    remaining = iter(items)
    for item in remaining:
        if not isinstance(item, str) or not _is_word(item):
            arguments.positional.append(item)
        elif item.lower() in _KEYWORDS:
            arguments.keywords.add(item.lower())
        else:
            arguments.properties |= parse_properties([item, next(remaining, None)])
    return arguments


def parse_format(text: str, default: Style) -> Style:
    """Return `default` with the colour, line style, marker and key of the format string `text`."""
    fields: dict[str, Any] = {}
    for token in _FORMAT_TOKEN.findall(text):
        if token in _LINE_STYLES:
            fields["line_style"] = token
        elif token in _COLORS:
            fields["color"] = _COLORS[token]
        elif token in _MARKERS:
            fields["marker"] = _MARKERS[token]
        elif token.startswith(";"):
            fields["label"] = token[1:-1]
    if "marker" in fields:
        fields.setdefault("line_style", "")
    return default._replace(**fields)


def format_color(value: Any) -> str:
    """Return a colour name or an RGB triple as `#rrggbb`, and anything else as empty text."""
    if isinstance(value, str):
        return value if re.fullmatch("#[0-9a-fA-F]{6}", value) else _COLORS.get(value.lower(), "")
    if isinstance(value, np.ndarray) and value.size == 3 and ((value >= 0) & (value <= 1)).all():
        return "#" + bytes(np.rint(value.real.ravel() * 255.0).astype(np.uint8)).hex()
    return ""


def apply_style_properties(style: Style, properties: Mapping[str, Any]) -> Style:
    for name, value in properties.items():
        if name in ("color", "facecolor"):
            style = style._replace(color=format_color(value) or style.color)
        elif name == "linestyle" and isinstance(value, str):
            style = style._replace(line_style=value if value in _LINE_STYLES else "")
        elif name == "marker" and isinstance(value, str):
            style = style._replace(marker=_MARKERS.get(value, ""))
        elif name == "displayname":
            style = style._replace(label=format_label(value))
    return style


def format_label(value: Any) -> str:
    """Return the text of a title or label, which may be several lines or a number."""
    if isinstance(value, list):
        return "\n".join(map(format_label, value))
    if isinstance(value, np.ndarray) and value.size == 1:
        return f"{value.item():g}"
    return value if isinstance(value, str) else ""


def to_doubles(values: Array) -> Array:
    return np.asarray(values.real, float)


def is_vector(values: Array) -> bool:
    return values.size in values.shape


def count_from_one(count: int) -> Array:
    return np.arange(1.0, count + 1)
