"""The files through which a parent and a driver communicate, and the layout of their messages.

The environment variable OCTAVE_PORT_SCRATCH names a directory that the parent has created:

    jobs/N/    job number N: its `request`, and the code to call
    progress   gains a `.` when a job is taken, as each call starts and after the last call,
               then `!` when the reply is written
    reply      the outcomes of the last job
    work/      the working directory of the code under test

Job numbers arrive on standard input, as 4 little-endian bytes each. A driver writes only to
`progress` and `reply`, and never replaces them. `request` and `reply` are lists of values in the
format of `values.codec`. Both are flat, because Octave is slow to encode or decode containers.

A request has:

1. The smallest and the largest `nargout`, then the fields of `ReplyLimits`.
2. For each case, its number of arguments. That of a random function has its seed as the last one.
3. For each case, the number of intercepted calls to replay. Empty if no function is replayed.
4. For each of those calls, its number of outputs.
5. The table of `probes.py`. Empty unless Octave is to call the handles that it returns.
6. The arguments of every case, then the outputs of every replayed call.
7. If there is a table, the probe arguments of every case, with an empty array for an absent one.

A reply has the job number, and then either the kind and the message of a load error, or:

1. A row for each case: its `ResultCode`, its output count and its count of intercepted calls.
2. A logical row for each case, which is true for each argument that the call mutated.
3. The error kind, error message and last warning of every case, as one text with NUL separators.
4. A row for each intercepted call: the index of its function, `nargout` and its argument count.
5. The indices, among the values that follow, of those that are omitted. Each holds a class name.
6. The outputs of every case, then the arguments of every intercepted call.
"""

from enum import IntEnum
from typing import NamedTuple

SCRATCH_VARIABLE = "OCTAVE_PORT_SCRATCH"
JOB_NUMBER_BYTES = 4
# Of an error message. octave_port_driver.m repeats this limit.
MAX_MESSAGE_CHARACTERS = 500
# The kind of the load error for an argument that the driver cannot build. octave_port_driver.m
# repeats it.
ARGUMENT_ERROR_KIND = "octave_port:argument"
# The kinds of the errors that end a script which has no answer left for `input`, and one which has
# exceeded a limit, so that its effects are incomplete. The Octave drivers repeat them.
INPUT_ERROR_KIND = "octave_port:input"
LIMIT_ERROR_KIND = "octave_port:limit"


class ReplyLimits(NamedTuple):
    """Limits on the total size of the values in one reply that are not numeric, at any depth.

    Past either count, a value is sent as its class name. If `is_numeric_only`, that may happen to
    all of them, and otherwise only to those that exceed an equal share of the limits.
    """

    max_values: int
    max_elements: int
    is_numeric_only: bool


# With a field name for each value, these fit in one message and in MAX_REPLY_BYTES.
FULL_LIMITS = ReplyLimits(2_000_000, 50_000_000, is_numeric_only=False)
# Text and containers that will not be compared cost at most about 0.1 s and 2 MB.
NUMERIC_ONLY_LIMITS = ReplyLimits(2**12, 2**17, is_numeric_only=True)


class ResultCode(IntEnum):
    RETURNED = 0
    ERROR = 1
    # An error that shows a defect in the code, and not a rejection of the input.
    DEFECT = 2
