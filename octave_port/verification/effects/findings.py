"""The result of comparing one effect of the reference with its counterpart in the port."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum, auto

from octave_port.execution.effects.locations import Location


class EffectKind(StrEnum):
    PRINTED = auto()
    FIGURE = auto()
    FILE = auto()
    VARIABLE = auto()
    ERROR = auto()


class Status(IntEnum):
    """Ordered by severity, so an array has the largest status of its entries."""

    IDENTICAL = 0
    AGREES = 1
    # A difference that no verdict depends on, such as a label, or an extra number in the port.
    NOTE = 2
    # Rounding or a clock decides it, or it is of a kind that is not compared.
    NOT_COMPARED = 3
    DIFFERS = 4


@dataclass(frozen=True)
class Finding:
    kind: EffectKind
    status: Status
    # A noun phrase: "the variable T", "line 2 of figure 1", "the file out.csv".
    name: str
    # What it adds to the report's count for `kind`: numbers, series, files or variables.
    count: int = 1
    reference_location: Location | None = None
    port_location: Location | None = None
    # Unless it agrees, a clause that follows `name` and a colon: "y(3) is 4.5 in Octave and 4.25 in
    # the port", "the port does not write it", "it depends on the clock".
    message: str = ""
    # The largest error of the entries that were compared, relative to their magnitude.
    relative_error: float = 0.0
    # For a difference: a sentence with its likely cause, or the `--compare` clause that accepts it.
    cause: str | None = None
