"""Receive job numbers from the parent process."""

import os
import queue
import threading
from collections.abc import Callable, Iterator

from .protocol import JOB_NUMBER_BYTES


def receive_job_numbers(on_parent_exit: Callable[[], object]) -> Iterator[int]:
    """Return the job numbers from standard input, and redirect that stream to the null device.

    A thread reads them and calls `on_parent_exit` at end of file, so that a call which never
    returns does not outlive the parent.
    """
    pipe = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    job_numbers: queue.SimpleQueue[int] = queue.SimpleQueue()

    def read_pipe() -> None:
        while data := pipe.read(JOB_NUMBER_BYTES):
            job_numbers.put(int.from_bytes(data, "little"))
        on_parent_exit()

    threading.Thread(target=read_pipe, daemon=True).start()
    return iter(job_numbers.get, None)
