"""The thread pool returns every result, and stops promptly when it is left early."""

import signal
import subprocess
import sys
import threading
import time
from functools import partial

import psutil
import pytest

from octave_port.execution.pool import MIN_PARALLEL_TASKS, run_in_pool, run_with_octave_sessions

TIMEOUT_SECONDS = 60
# Each task runs an Octave function that creates a directory, and then never returns.
HANGING_PROGRAM = """
import sys
from pathlib import Path

from octave_port import verify
from octave_port.execution.pool import MIN_PARALLEL_TASKS, run_with_octave_sessions

def run_check():
    verify(Path("hang.m"), lambda x: x, "x", cases=1, timeout=1000)

try:
    with run_with_octave_sessions([run_check] * MIN_PARALLEL_TASKS) as results:
        list(results)
except KeyboardInterrupt:
    print("interrupted", flush=True)
    sys.stdin.read()
"""


def test_results_arrive_in_order_of_completion_without_an_interrupt():
    first_may_finish, interrupted = threading.Event(), threading.Event()
    tasks = [partial(first_may_finish.wait, TIMEOUT_SECONDS), lambda: "second"]
    with run_in_pool(tasks, thread_count=2, interrupt_tasks=interrupted.set) as results:
        assert next(results) == (1, "second")
        first_may_finish.set()
        assert list(results) == [(0, True)]
    assert not interrupted.is_set()


def test_early_exit_interrupts_the_running_task_and_cancels_queued_tasks():
    started, interrupted, log = threading.Event(), threading.Event(), []

    def wait_for_interrupt():
        started.set()
        log.append(interrupted.wait(TIMEOUT_SECONDS))

    tasks = [wait_for_interrupt, partial(log.append, "queued task")]
    with run_in_pool(tasks, thread_count=1, interrupt_tasks=interrupted.set):
        assert started.wait(TIMEOUT_SECONDS)
    assert log == [True]


def test_exception_in_a_task_interrupts_an_earlier_task_and_leaves_no_thread():
    interrupted, initial_threads = threading.Event(), set(threading.enumerate())
    tasks = [partial(interrupted.wait, TIMEOUT_SECONDS), partial(int, "not a number")]
    with (
        pytest.raises(ValueError, match="not a number"),
        run_in_pool(tasks, thread_count=2, interrupt_tasks=interrupted.set) as results,
    ):
        next(results)
    assert interrupted.is_set()
    assert set(threading.enumerate()) <= initial_threads


@pytest.mark.parametrize(
    ("task_count", "uses_calling_thread"),
    [(MIN_PARALLEL_TASKS - 1, True), (MIN_PARALLEL_TASKS, False)],
)
def test_threads_are_started_only_for_enough_tasks(task_count, uses_calling_thread):
    with run_with_octave_sessions([threading.get_ident] * task_count) as results:
        thread_ids = dict(results)
    assert sorted(thread_ids) == list(range(task_count))
    assert (threading.get_ident() in thread_ids.values()) == uses_calling_thread


def test_sigint_ends_every_octave_session_before_the_block_exits(octave, write, tmp_path):
    started_path = tmp_path / "started"
    write("hang.m", f"function y = hang(x)\nmkdir('{started_path}');\nwhile true, end\nend\n")
    with subprocess.Popen(
        [sys.executable, "-c", HANGING_PROGRAM],
        cwd=tmp_path,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        # A shell's background job inherits an ignored SIGINT.
        preexec_fn=partial(signal.signal, signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            deadline = time.monotonic() + TIMEOUT_SECONDS
            while not started_path.exists():
                assert process.poll() is None and time.monotonic() < deadline
                time.sleep(0.02)
            descendants = psutil.Process(process.pid).children(recursive=True)
            octaves = [child for child in descendants if child.name().startswith("octave")]
            process.send_signal(signal.SIGINT)
            signal_time = time.monotonic()
            assert process.stdout.readline() == "interrupted\n"
            assert time.monotonic() - signal_time < 10
            assert octaves
            assert not [
                child
                for child in octaves
                if child.is_running() and child.status() != psutil.STATUS_ZOMBIE
            ]
        finally:
            process.kill()
