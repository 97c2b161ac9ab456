"""The named steps of a check: what each thread is doing, and how long a step may take."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from weakref import WeakValueDictionary

from octave_port.errors import UncheckedError

DEFAULT_STEP_NAME = "running cases"
# The same multiple that grading allows all cases of one function.
TIMEOUTS_PER_STEP = 30
# Each such number of calls adds one timeout, so a fast function may have any number of cases.
CALLS_PER_EXTRA_TIMEOUT = 1_000
# Below this, a step's limit would measure the machine's load instead of the function.
MIN_STEP_TIMEOUT_SECONDS = 1.0

_step_name: ContextVar[str | None] = ContextVar("step_name", default=None)
# By thread identifier. A step ends with its runner, at the latest.
_active_steps: "WeakValueDictionary[int, Step]" = WeakValueDictionary()


@contextmanager
def enter_step(name: str) -> Iterator[None]:
    """Charge the calls made in this block to step `name`, unless a step is already entered."""
    token = _step_name.set(_step_name.get() or name)
    try:
        yield
    finally:
        _step_name.reset(token)


def get_step_name() -> str:
    """Return the name of the step that the calling context has entered."""
    return _step_name.get() or DEFAULT_STEP_NAME


def describe_active_steps() -> list[str]:
    """Return one description for each thread that is in a step. Any thread may call this."""
    return [step.describe_progress() for step in _active_steps.copy().values()]


@dataclass(eq=False)
class Step:
    """The calls that one runner, named `label`, has started in one step, and their duration."""

    label: str
    name: str
    call_timeout: float
    call_count: int = 0
    seconds: float = 0.0
    # For a script: returns the line that is running, if it is known. Any thread may call it.
    read_current_line: Callable[[], int | None] | None = None

    def describe_progress(self) -> str:
        """Return the label, the name, and the current line or else the number of calls."""
        line = self.read_current_line() if self.read_current_line else None
        position = f"line {line}" if line else f"call {self.call_count:,}"
        return f"{self.label}: {self.name}, {position}"

    def activate(self) -> None:
        """Report this step as the current one of the calling thread."""
        _active_steps[threading.get_ident()] = self

    def deactivate(self) -> None:
        """Undo `activate`, unless the calling thread has since activated another step."""
        if _active_steps.get(threading.get_ident()) is self:
            del _active_steps[threading.get_ident()]

    def validate_duration(self) -> None:
        """Raise `UncheckedError` past the limit, so that a partial step yields no verdict."""
        timeout_count = TIMEOUTS_PER_STEP + self.call_count // CALLS_PER_EXTRA_TIMEOUT
        limit_seconds = timeout_count * max(self.call_timeout, MIN_STEP_TIMEOUT_SECONDS)
        if self.seconds > limit_seconds:
            raise UncheckedError(
                f"{self.label} exceeded the limit of {limit_seconds:g} s for one step "
                f"({self.name}) at call {self.call_count:,}. "
                "Raise --timeout, lower --cases, or narrow the inputs."
            )
