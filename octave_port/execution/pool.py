"""An interruptible thread pool for tasks that wait on worker processes."""

import contextlib
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Any, TypeVar

from octave_port.errors import OctaveMissingError
from octave_port.execution.octave_runner import get_shared_session, get_thread_sessions
from octave_port.execution.workers.worker import Worker

_Result = TypeVar("_Result")

# Each thread holds an Octave process, so this bounds memory on a machine with many cores.
MAX_SESSION_THREADS = 4
# With fewer tasks, starting more Octave processes costs more time than it saves.
MIN_PARALLEL_TASKS = 6


@contextlib.contextmanager
def run_in_pool(
    tasks: Sequence[Callable[[], _Result]],
    *,
    thread_count: int,
    interrupt_tasks: Callable[[], None],
    initialize_thread: Callable[[], None] | None = None,
) -> Iterator[Iterator[tuple[int, _Result]]]:
    """Start `tasks` in order, and yield an iterator of (index, result) in order of completion.

    The iterator raises the exception of a task that failed. If the block is left by an exception
    or before every task has finished, queued tasks are cancelled and `interrupt_tasks` is called:
    it must make the running ones end promptly. No thread outlives the block.
    """
    executor = ThreadPoolExecutor(thread_count, initializer=initialize_thread)
    is_complete = False
    try:
        indices = {executor.submit(task): index for index, task in enumerate(tasks)}
        yield ((indices[future], future.result()) for future in as_completed(indices))
        is_complete = all(future.done() for future in indices)
    finally:
        # Cancel first, so that no thread takes a new task after the interrupt.
        executor.shutdown(wait=False, cancel_futures=True)
        if not is_complete:
            interrupt_tasks()
        executor.shutdown()


@contextlib.contextmanager
def run_with_octave_sessions(
    tasks: Sequence[Callable[[], _Result]],
) -> Iterator[Iterator[tuple[int, _Result]]]:
    """Run `tasks` as `run_in_pool` does, with one Octave session per thread, closed on exit.

    Fewer than `MIN_PARALLEL_TASKS` tasks run in the calling thread, as the iterator advances.
    """
    if len(tasks) < MIN_PARALLEL_TASKS:
        yield ((index, task()) for index, task in enumerate(tasks))
        return
    sessions_by_thread: list[Mapping[Any, Worker]] = []

    def list_sessions() -> list[Worker]:
        return [session for sessions in sessions_by_thread for session in list(sessions.values())]

    def register_session() -> None:
        with contextlib.suppress(OctaveMissingError):
            get_shared_session()
        sessions_by_thread.append(get_thread_sessions())

    def interrupt_sessions() -> None:
        for session in list_sessions():
            session.interrupt()

    try:
        with run_in_pool(
            tasks,
            thread_count=min(os.cpu_count() or 1, MAX_SESSION_THREADS),
            interrupt_tasks=interrupt_sessions,
            initialize_thread=register_session,
        ) as results:
            yield results
    finally:
        for session in list_sessions():
            session.close()
