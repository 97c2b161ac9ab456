"""Kill a worker's processes when its parent is killed and cannot do so itself.

The watchdog is a shell that reads a pipe from the parent. The kernel closes the pipe when the
parent dies, and only then does the shell run this file, so a normal run starts no interpreter.
"""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import psutil


def start_watchdog(pid: int, scratch: Path) -> "subprocess.Popen[bytes]":
    """Return a watchdog process for the worker `pid`; kill it once the worker has ended."""
    command = [sys.executable, "-P", __file__, str(pid), str(scratch)]
    return subprocess.Popen(
        ["/bin/sh", "-c", 'read line; exec "$@"', "octave-port-watchdog", *command],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )


def kill_worker(pid: int, scratch: str) -> None:
    """Kill the process group `pid` and each descendant that left it, then remove `scratch`.

    Descendants inherit OCTAVE_PORT_SCRATCH, which identifies them after they are orphaned.
    """
    with contextlib.suppress(OSError):
        os.killpg(pid, signal.SIGKILL)
    killed: set[psutil.Process] = set()
    while descendants := _find_descendants(scratch) - killed:
        for process in descendants:
            with contextlib.suppress(psutil.Error):
                process.kill()
        killed |= descendants
    shutil.rmtree(scratch, ignore_errors=True)


def _find_descendants(scratch: str) -> set[psutil.Process]:
    return {
        process
        for process in psutil.process_iter(["environ"])
        if (process.info["environ"] or {}).get("OCTAVE_PORT_SCRATCH") == scratch
    }


if __name__ == "__main__":
    kill_worker(int(sys.argv[1]), sys.argv[2])
