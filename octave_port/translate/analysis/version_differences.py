"""Probe behaviour that differs between Octave versions, to match the one that verifies."""

from enum import Enum
from functools import cache

from octave_port.errors import OctaveMissingError
from octave_port.execution.octave_runner import OctaveRunner
from octave_port.syntax.functions import OctaveFunction


class Quirk(Enum):
    """Each value is code that sets `found` to true on Octave 7, for a matrix `no_rows`."""

    MEAN_OF_NO_ROWS_IS_EMPTY = "found = isempty(mean(no_rows));"
    LOOP_OVER_NO_ROWS_IS_SKIPPED = "found = true; for column = no_rows, found = false; end"


@cache
def probe_quirk(quirk: Quirk) -> bool:
    """Return whether the installed Octave has `quirk`, or False if Octave is missing."""
    source = f"function found = probe(n)\nno_rows = zeros(0, n);\n{quirk.value}\nend\n".encode()
    try:
        with OctaveRunner(OctaveFunction.from_files("probe", {"probe.m": source})) as runner:
            return bool(runner.run_cases([(3.0,)])[0].comparands[0])
    except OctaveMissingError:
        return False
