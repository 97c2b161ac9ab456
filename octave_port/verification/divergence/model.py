"""The assignments that a call executed, and the first pair of them that diverges."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from octave_port.values.model import Array, CharArray

TracedValue: TypeAlias = Array | CharArray
# How the port stores a variable of the reference, if it does so differently.
Convention: TypeAlias = Literal["transposed", "0-based"] | None


class Site(NamedTuple):
    """A statement that assigns to `variable`. `number` distinguishes the sites of one program."""

    number: int
    variable: str
    file: str
    line: int
    # Whether it updates only some entries, as `y(i) = 0` does.
    is_partial: bool


class Assignment(NamedTuple):
    """One execution of `site`, with the entire value that its variable then has."""

    site: Site
    value: TracedValue
    # The number of earlier executions of `site` in the same call.
    execution_index: int


# The assignments of one call in order of execution. Empty if the call could not be traced.
Trace: TypeAlias = Sequence[Assignment]


@dataclass(frozen=True)
class Divergence:
    """Corresponding assignments whose values differ on the counterexample."""

    reference: Assignment
    port: Assignment
    convention: Convention = None

    @property
    def variable(self) -> str:
        """Return the variable's name in the reference."""
        return self.reference.site.variable
