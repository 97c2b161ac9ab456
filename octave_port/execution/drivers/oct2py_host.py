"""Hold an oct2py session and have it run the Octave driver on each job.

oct2py needs a separate process because it swallows Ctrl-C, reads standard input, changes the
environment, and deletes any `octave-workspace` in the working directory.
"""

import contextlib
import gc
import os
import sys

import psutil

from .job_queue import receive_job_numbers


def _kill_descendants_and_exit() -> None:
    for child in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            child.kill()
    os._exit(1)


def serve_jobs() -> None:
    """Run each job that the parent sends, until the parent exits."""
    job_numbers = receive_job_numbers(_kill_descendants_and_exit)
    # oct2py imports pandas if it can, which takes a tenth of a second and is of no use here.
    sys.modules["pandas"] = None  # type: ignore[assignment]
    gc.disable()  # collection takes a tenth of the time of the import
    from oct2py import octave

    gc.freeze()
    gc.enable()
    try:
        for job_number in job_numbers:
            octave.feval("octave_port_driver", float(job_number), nout=0, verbose=False)
    finally:
        _kill_descendants_and_exit()
