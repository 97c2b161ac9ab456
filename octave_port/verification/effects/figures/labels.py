"""Compare titles, axis labels and legends, on which no verdict depends."""

import re

from octave_port.execution.drivers.figures.scene import Flag
from octave_port.execution.effects.figures.model import Axes
from octave_port.verification.effects.figures.items import Item

# Octave writes TeX without the `$` that Matplotlib needs.
_MARKUP = re.compile(r"\\(?:math)?(?:rm|it|bf)|[\s$\\{}]")
_LABEL_NAMES = ("title", "xlabel", "ylabel", "zlabel", "figure title")


def _is_same_text(expected: str, actual: str) -> bool:
    return _MARKUP.sub("", expected) == _MARKUP.sub("", actual)


def _describe_texts(name: str, expected: str, actual: str) -> str:
    expected, actual = (repr(text) if text else "absent" for text in (expected, actual))
    return f"its {name} is {expected} in Octave and {actual} in the port"


def count_shared_labels(expected: Axes, actual: Axes) -> int:
    return sum(
        bool(text) and _is_same_text(text, actual.labels.get(name, ""))
        for name, text in expected.labels.items()
    )


def describe_label_differences(expected: Axes, actual: Axes) -> list[str]:
    texts = [(n, expected.labels.get(n, ""), actual.labels.get(n, "")) for n in _LABEL_NAMES]
    return [_describe_texts(*entry) for entry in texts if not _is_same_text(*entry[1:])]


def describe_legend_difference(expected: Item, actual: Item) -> str:
    """Return how the legend entries of two series differ, or empty text."""
    texts = [
        i.series.style.label if Flag.LEGEND in i.axes.flags else "" for i in (expected, actual)
    ]
    return "" if _is_same_text(*texts) else _describe_texts("legend entry", *texts)
