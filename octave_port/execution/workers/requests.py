"""The calls that one job makes, and their encoding for a driver."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TypeAlias

import numpy as np

from octave_port.execution.drivers.probes import (
    ARGUMENT_NAMES,
    build_probe_table,
    create_probe_arguments,
)
from octave_port.execution.drivers.protocol import FULL_LIMITS, ReplyLimits
from octave_port.execution.seeds import get_seed
from octave_port.values.arguments import Case
from octave_port.values.codec import Encodable, encode_values
from octave_port.values.conversion import Language

# For one case: the outputs of each call that it makes to any replaying shadow, in order.
Replay: TypeAlias = Sequence[Sequence[Encodable]]

_ABSENT = np.empty(0)


@dataclass(frozen=True)
class Request:
    """A call for each of `cases`, to a function in `language`."""

    language: Language
    cases: Sequence[Case]
    # A call requests the largest of these numbers of outputs at which it raises no error.
    output_counts: range
    # The functions that have a replaying shadow. A reply refers to them by index.
    replayed_names: Sequence[str] = ()
    # One for each case if there are `replayed_names`, and otherwise none.
    replays: Sequence[Replay] = ()
    limits: ReplyLimits = FULL_LIMITS
    # Whether to send the probes on which Octave calls returned handles. Python computes its own.
    has_probes: bool = False
    # Whether each case has its seed as a further argument, which the driver removes.
    has_seeds: bool = False

    def encode(self) -> bytes:
        """Return the content of the job's `request` file."""
        outputs_by_call = list(chain.from_iterable(self.replays))
        cases = [(*c, float(get_seed(c))) for c in self.cases] if self.has_seeds else self.cases
        header = [
            np.array([self.output_counts[0], self.output_counts[-1], *self.limits], float),
            np.fromiter(map(len, cases), float),
            np.fromiter(map(len, self.replays), float),
            np.fromiter(map(len, outputs_by_call), float),
            build_probe_table() if self.has_probes else _ABSENT,
        ]
        probe_arguments = (
            arguments.get(name, _ABSENT)
            for arguments in map(create_probe_arguments, self.cases if self.has_probes else ())
            for name in ARGUMENT_NAMES
        )
        return encode_values(chain(header, *cases, *outputs_by_call, probe_arguments))
