"""Give the thread pools of a forked process new threads: `fork` copies only the calling one."""

import gc
import queue
import threading
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.pool import ThreadPool
from typing import Any


def restart_thread_pools() -> None:
    """Reset every open pool in this process. Work that the parent had queued is dropped."""
    pool: Any  # the standard library has no public interface for this
    for pool in gc.get_objects():
        if issubclass(type(pool), ThreadPoolExecutor):
            pool._threads = set()
            pool._idle_semaphore = threading.Semaphore(0)
            pool._shutdown_lock = threading.Lock()
            pool._work_queue = queue.SimpleQueue()
        elif issubclass(type(pool), ThreadPool) and pool._state == "RUN":
            ThreadPool.__init__(pool, pool._processes, pool._initializer, pool._initargs)
