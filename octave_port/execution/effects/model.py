"""What one run of a script did, in either language."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from octave_port.defaults import DEFAULT_SCRIPT_TIMEOUT, DEFAULT_SEED
from octave_port.execution.calls import Outcome
from octave_port.execution.effects.draws.model import Draw
from octave_port.execution.effects.figures.model import Axes
from octave_port.execution.effects.locations import Location
from octave_port.values.model import Value


@dataclass(frozen=True)
class RunOptions:
    """What both sides of a check share."""

    # Of the shared random numbers. The seed of each case is added to it.
    seed: int = DEFAULT_SEED
    timeout: float = DEFAULT_SCRIPT_TIMEOUT
    # The answers to `input` and `menu`, one on each line. With None, a question is an error.
    stdin: str | None = None


class PrintedText(NamedTuple):
    """What one execution of one statement wrote to standard output."""

    text: str
    location: Location | None
    # The string literals of that statement, which tell its wording from the values that it prints.
    # A precision that is set elsewhere, as by `round(x, 1)`, is among them as a format.
    literals: tuple[str, ...] = ()
    # Whether it is Octave's own display of a value, which has headers such as `ans(:,:,2) =`.
    is_display: bool = False
    # Whether it is a prompt of `input` or `menu` with its answer, which is not compared.
    is_prompt: bool = False
    # The decimals to which a Python repr is known, by the roundings in the source. 0 if unknown.
    min_decimals: int = 0
    # For the reference: the literals that the other branches of its `if` or `switch` would print.
    alternatives: tuple[str, ...] = ()


class WrittenFile(NamedTuple):
    """A file that the run created or changed."""

    # None if it is past the size limit.
    content: bytes | None
    location: Location | None
    # For a file that Octave's `save` wrote: its variables, whatever its format.
    variables: Mapping[str, Value] | None = None
    # For a port in another directory: its name relative to the directory of the reference.
    alias: str = ""


class Variable(NamedTuple):
    """A variable of the script when it ended."""

    value: Value
    # Its last assignment in the source.
    location: Location | None
    # Why it is not to be compared, as in "a loop variable", or None.
    exclusion: str | None = None


@dataclass(frozen=True)
class Effects:
    """The effects of one run. After an error, those up to that error."""

    # The status, error, last warning and language. It has no outputs.
    outcome: Outcome
    error_location: Location | None = None
    printed: tuple[PrintedText, ...] = ()
    axes: tuple[Axes, ...] = ()
    # By POSIX path, relative to the directory in which the run started.
    files: Mapping[str, WrittenFile] = field(default_factory=dict)
    variables: Mapping[str, Variable] = field(default_factory=dict)
    draws: tuple[Draw, ...] = ()
    # Sentences on what was not captured, such as a plot of an unknown kind.
    notes: tuple[str, ...] = ()
    # Whether it read a clock, or a property of a figure whose value is invented.
    has_invented_values: bool = False
