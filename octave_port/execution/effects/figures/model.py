"""What a figure shows, in terms that Octave and Matplotlib share."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from octave_port.execution.drivers.figures.scene import FULL_POSITION, Flag, Position
from octave_port.execution.drivers.figures.series import Kind, Style, Visibility
from octave_port.execution.effects.locations import Location
from octave_port.values.model import Array


@dataclass(frozen=True, eq=False)
class Series:
    """One line, set of markers, image or the like. A change of its data makes another series."""

    kind: Kind
    # Doubles by coordinate, such as "x". `Kind` lists them.
    data: Mapping[str, Array]
    location: Location | None = None
    # What the call left to the library: a coordinate, the "bins" or only the "edges" of a
    # histogram, or the "offset" of grouped bars. "last cells" are those that `pcolor` omits.
    implicit: frozenset[str] = frozenset()
    style: Style = field(default_factory=Style)
    visibility: Visibility = Visibility.FINAL
    # The time of the last view with that visibility, which series that were seen together share.
    view: int = 0
    # The time at which it was drawn.
    order: int = 0

    @property
    def is_shown(self) -> bool:
        return self.visibility >= Visibility.SHOWN


@dataclass(frozen=True, eq=False)
class Axes:
    """One axes, from its creation until it was cleared."""

    figure_number: int
    series: tuple[Series, ...]
    position: Position = FULL_POSITION
    # By "title", "xlabel", "ylabel", "zlabel" and "figure title".
    labels: Mapping[str, str] = field(default_factory=dict)
    # Those that the script set, by "x", "y" and "z". They are drawn and not compared.
    limits: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    flags: frozenset[Flag] = frozenset()
    colormap: str = ""
    # Whether series that it showed are past the limits.
    is_truncated: bool = False


class FigureCapture(NamedTuple):
    axes: tuple[Axes, ...] = ()
    # Sentences on what was not captured.
    notes: tuple[str, ...] = ()
    has_invented_values: bool = False
