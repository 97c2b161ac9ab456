"""Compare the axes that hold paired series: their scales, their order and their labels."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from octave_port.execution.drivers.figures.scene import LOG_FLAGS, Flag
from octave_port.verification.effects.figures.items import Item
from octave_port.verification.effects.figures.labels import (
    count_shared_labels,
    describe_label_differences,
)
from octave_port.verification.effects.findings import EffectKind, Finding, Status

# A series of an axes of the reference, and its counterpart.
ItemPair = tuple[Item, Item]


def _build_finding(pair: ItemPair, status: Status, message: str) -> Finding:
    expected, actual = pair
    locations = expected.series.location, actual.series.location
    return Finding(EffectKind.FIGURE, status, expected.axes_name, 0, *locations, message)


def compare_axes(pair: ItemPair) -> Iterator[Finding]:
    expected, actual = (item.axes for item in pair)
    scales = [
        (f"its {name} axis is", flag, "logarithmic", "linear") for name, flag in LOG_FLAGS.items()
    ]
    for subject, flag, *words in [*scales, ("it is", Flag.POLAR, "polar", "Cartesian")]:
        if flag in expected.flags ^ actual.flags:
            first, second = words if flag in expected.flags else words[::-1]
            message = f"{subject} {first} in Octave and {second} in the port"
            yield _build_finding(pair, Status.DIFFERS, message)
    if pair[0].series.is_shown:
        for message in describe_label_differences(expected, actual):
            yield _build_finding(pair, Status.NOTE, message)


def find_swapped_axes(pairs: Sequence[ItemPair]) -> Iterator[Finding]:
    """Yield a finding for neighbours among `pairs`, in layout order, that the port exchanges."""
    for first, second in pairwise(pairs):
        if _is_swapped(first, second):
            message = (
                f"the port exchanges its series with those of {second[0].axes_name}:"
                f" they are in its {first[1].axes_name} and {second[1].axes_name}"
            )
            yield _build_finding(first, Status.DIFFERS, message)


def _is_swapped(first: ItemPair, second: ItemPair) -> bool:
    (expected_1, actual_1), (expected_2, actual_2) = first, second
    if actual_1.axes is actual_2.axes or actual_1.layout_order <= actual_2.layout_order:
        return False
    # If each axes has taken its labels with it, only the arrangement differs.
    straight = sum(count_shared_labels(e.axes, a.axes) for e, a in (first, second))
    crossed = count_shared_labels(expected_1.axes, actual_2.axes)
    if straight > crossed + count_shared_labels(expected_2.axes, actual_1.axes):
        return False
    sides = list(zip(first, second, strict=True))
    is_one_figure = all(one.layout_order[:2] == other.layout_order[:2] for one, other in sides)
    # Separate figures may be numbered in the order in which they are drawn.
    return is_one_figure or len({one.series.order < other.series.order for one, other in sides}) > 1
