"""List the series of a run in reading order, each with its axes, its name and its key."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from octave_port.execution.drivers.figures.scene import Flag
from octave_port.execution.drivers.figures.series import Kind
from octave_port.execution.effects.figures.model import Axes, Series

Slot = tuple[int, float, float, bool]


@dataclass(frozen=True, eq=False)
class Item:
    axes: Axes
    series: Series
    # As in "axes 2 of figure 1" and "series 3 (bar) of axes 2 of figure 1".
    axes_name: str
    name: str
    # With a coordinate, the key of a leaf.
    key: str

    @property
    def layout_order(self) -> tuple[float, ...]:
        """Return a key that orders by figure, by the time of the view, and then as text is read."""
        number, *position = get_slot(self.axes)
        return number, self.series.view, *position


def get_slot(axes: Axes) -> Slot:
    """Return where `axes` is. One that replaces another has the same slot."""
    left, bottom, _, height = axes.position
    return axes.figure_number, -round(bottom + height, 6), left, Flag.RIGHT_SIDE in axes.flags


def list_items(all_axes: Sequence[Axes]) -> list[Item]:
    """Return the series that were shown, in `layout_order`, and then the others, by time."""
    slot_counts: Counter[int] = Counter()
    slot_numbers = {}
    for slot in sorted(set(map(get_slot, all_axes))):
        slot_counts[slot[0]] += 1
        slot_numbers[slot] = slot_counts[slot[0]]
    pairs = [(axes, series) for axes in all_axes for series in axes.series]
    counts: Counter[object] = Counter()
    items = []
    for axes, series in sorted(pairs, key=lambda pair: pair[1].order):
        axes_name = f"figure {axes.figure_number}"
        if slot_counts[axes.figure_number] > 1:
            axes_name = f"axes {slot_numbers[get_slot(axes)]} of {axes_name}"
        # Frames are counted apart, so a longer animation leaves the keys of the others unchanged.
        site = f"figure:{series.location}:{series.visibility.name.lower()}"
        group = axes, series.visibility, series.view
        counts.update([site, group])
        kind = "" if series.kind is Kind.LINE else f" ({series.kind})"
        state = "" if series.is_shown else "an earlier state of "
        name = f"series {counts[group]}{kind} of {state}{axes_name}"
        items.append(Item(axes, series, axes_name, name, f"{site}:{counts[site]}"))
    shown = [item for item in items if item.series.is_shown]
    others = [item for item in items if not item.series.is_shown]
    return sorted(shown, key=lambda item: item.layout_order) + others
