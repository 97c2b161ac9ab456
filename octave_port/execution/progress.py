"""Progress on standard error: a bar at a terminal, and an occasional line in a log."""

import itertools
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

from octave_port.execution.workers.steps import describe_active_steps

# Frequent enough that the elapsed seconds of a step advance evenly.
BAR_REFRESH_SECONDS = 0.2
# A command that finishes sooner than the first delay prints nothing. The last delay repeats.
LOG_DELAYS_SECONDS = (5.0, 10.0, 15.0, 30.0)

ProgressCallback = Callable[[int, int], None]


def show_progress(label: str) -> AbstractContextManager[ProgressCallback]:
    """Yield a function to call with the completed count and the total count.

    The display also names the running steps, and refreshes between calls of that function.
    """
    return _draw_bar(label) if sys.stderr.isatty() else _log_progress(label)


@contextmanager
def _draw_bar(label: str) -> Iterator[ProgressCallback]:
    """Yield a callback that advances a transient progress bar."""
    from rich.console import Console
    from rich.progress import Progress, TextColumn

    columns = [*Progress.get_default_columns(), TextColumn("{task.fields[steps]}", markup=False)]
    columns[0] = TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(label, total=None, steps="")

        def show_steps() -> None:
            bar.update(task, steps="\n".join(describe_active_steps()))

        with _call_periodically(show_steps, itertools.repeat(BAR_REFRESH_SECONDS)):
            yield lambda completed, total: bar.update(task, completed=completed, total=total)


@contextmanager
def _log_progress(label: str) -> Iterator[ProgressCallback]:
    """Yield a callback whose latest counts are printed after each of `LOG_DELAYS_SECONDS`."""
    start_time, status = time.monotonic(), label

    def update_status(completed: int, total: int) -> None:
        nonlocal status
        status = f"{label}: {completed:,} of {total:,} done"

    def print_status() -> None:
        line = "; ".join([status, *describe_active_steps()])
        with suppress(OSError):  # a closed or full log must not affect the command
            print(f"[{time.monotonic() - start_time:.0f} s] {line}", file=sys.stderr, flush=True)

    delays = itertools.chain(LOG_DELAYS_SECONDS, itertools.repeat(LOG_DELAYS_SECONDS[-1]))
    with _call_periodically(print_status, delays):
        yield update_status


@contextmanager
def _call_periodically(callback: Callable[[], None], delays: Iterator[float]) -> Iterator[None]:
    """Call `callback` from a thread after each of `delays`, until the block ends."""
    stop_event = threading.Event()

    def run_loop() -> None:
        while not stop_event.wait(next(delays)):
            callback()

    thread = threading.Thread(target=run_loop, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop_event.set()
        thread.join()
