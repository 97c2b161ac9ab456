"""A callable runs in a forked process, which has none of the caller's threads."""

import queue
import threading
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.pool import ThreadPool

import pytest

from octave_port import verify


@pytest.mark.parametrize("pool_type", [ThreadPoolExecutor, ThreadPool])
def test_callable_can_use_thread_pool_of_caller(pool_type, function):
    with pool_type(1) as pool:

        def port(x):
            return next(iter(pool.map(lambda value: 2 * value, [x])))

        assert port(1) == 2
        assert verify(function("y = 2 * x;"), port, cases=[1.0, 2.0]).verdict == "identical"
        assert verify(function("y = 3 * x;"), port, cases=[1.0, 2.0]).verdict == "differs"
        assert port(2) == 4


@pytest.mark.parametrize("wait_timeout", [None, 0.05])
def test_callable_that_waits_for_another_thread_is_unchecked(wait_timeout, function):
    requests, replies = queue.Queue(), queue.Queue()
    thread = threading.Thread(target=lambda: replies.put(2 * requests.get()), daemon=True)
    thread.start()

    def port(x):
        requests.put(x)
        return replies.get(timeout=wait_timeout)

    verdict = verify(function("y = 2 * x;"), port, cases=[1.0], timeout=1)
    requests.put(0)
    assert verdict.verdict == "unchecked"
    assert "FILE.py:name" in verdict.reason


def test_callable_with_infinite_loop_differs(function):
    def port(x):
        while True:
            pass

    assert verify(function("y = x;"), port, cases=[1.0], timeout=1).verdict == "differs"
