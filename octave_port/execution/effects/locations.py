"""The statement that caused an effect."""

from typing import NamedTuple

from octave_port.values.model import Value


class Location(NamedTuple):
    """A line in the user's code, counted from 1."""

    # The file's name. For a notebook it is followed by the cell, as in "lesson.ipynb, cell 3".
    file: str
    line: int
    # The latest line of the script itself, which is not `line` inside a function that it calls.
    # Effects of different kinds are ordered by it.
    script_line: int

    def __str__(self) -> str:
        return f"{self.file} line {self.line}"


class Event(NamedTuple):
    """One call of `octave_port_log_event(channel, ...)` by a shadow, with its other arguments."""

    channel: str
    location: Location | None
    values: tuple[Value, ...]
