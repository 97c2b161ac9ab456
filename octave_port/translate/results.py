"""Define the result of translating one `.m` file."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from octave_port.verification.verdict import Verdict

TranslationStatus = Literal[
    "verified", "differs", "unchecked", "needs inputs", "not supported", "out of scope"
]


@dataclass
class TranslationResult:
    """The status of `source`, with its port and verdict if it has them."""

    source: Path
    status: TranslationStatus
    detail: str = ""
    port: Path | None = None
    inputs: str | None = None
    verdict: Verdict | None = None
    # The port is user-modified, so it was checked but not overwritten.
    is_user_modified: bool = False
    # The first line of each statement that no case reached, by its line number in the port.
    unreached_lines: dict[int, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def get_exit_code(results: list[TranslationResult]) -> int:
    """Return 1 if any result differs, 0 if all in scope are verified, and otherwise 2.

    A run with no result in scope returns 2.
    """
    statuses = {result.status for result in results} - {"out of scope"}
    return 1 if "differs" in statuses else 0 if statuses == {"verified"} else 2
