"""Run the reference with random errors in a sample of its operations, and return its effects."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from octave_port.execution.effects.model import Effects
from octave_port.execution.effects.octave.runner import OctaveEffectRunner
from octave_port.execution.effects.octave.wrapper import WRAPPER_NAME
from octave_port.execution.tracing import TracedCall, TracingRunner
from octave_port.recording.effects.tolerances import RunTotals
from octave_port.syntax.instrumentation.sampled_perturbation import build_sampled_files
from octave_port.values.arguments import Case
from octave_port.verification.rounding.perturbed_runs import SETUP_CODE, RunSettings

# A run perturbs every operation up to this work. A unit is one perturbed operator, about 0.1 ms.
MAX_UNSAMPLED_WORK = 800
# A perturbed operation takes as long as this many of the original.
PERTURBATION_SLOWDOWN = 100
# A run has missed the exit of a loop after this time, plus a multiple of the reference's own.
MIN_TIMEOUT_SECONDS, TIMEOUT_FACTOR = 10.0, 20
_SETUP_CODE = f"{SETUP_CODE}octave_port_begin_sampling({MAX_UNSAMPLED_WORK}, settings__{{2:3}});"
_TRACE_CODE = "octave_port_end_sampling()"


class RunRequest(NamedTuple):
    case: Case
    settings: RunSettings
    # Those of the earlier runs of the case.
    totals: RunTotals


class SampledRun(NamedTuple):
    effects: Effects
    # Of the perturbed operations, and of the original ones in the same unit.
    work: int = 0
    # Of its loops and functions.
    iteration_count: int = 0
    skipped_count: int = 0
    term_count: int = 0
    is_inexact: bool = False
    has_saturated: bool = False
    loop_exits: tuple[int, ...] = ()


class SampledRunner:
    """Runs the perturbed copy of the reference of `runner`, which has already run the original."""

    def __init__(self, runner: OctaveEffectRunner) -> None:
        self._runner, plain = runner, runner.runner
        files = {n: code for n, code in plain.function.files.items() if n != f"{WRAPPER_NAME}.m"}
        timeout = MIN_TIMEOUT_SECONDS + TIMEOUT_FACTOR * min(
            plain.mean_call_seconds, runner.options.timeout
        )
        self._tracer = TracingRunner(
            plain, build_sampled_files(files), _SETUP_CODE, _TRACE_CODE, timeout
        )

    def run_requests(self, requests: Sequence[RunRequest]) -> list[SampledRun]:
        """Return the run of each of `requests`. After a timeout or a crash, all others skip."""
        rows = [
            [
                settings.build_row(totals.max_iterations or math.inf),
                np.array([totals.loop_exits], float),
                np.array(totals.keeps_integers),
            ]
            for _, settings, totals in requests
        ]
        calls = self._tracer.trace_cases([request.case for request in requests], rows)
        return list(map(self._decode_call, calls))

    def _decode_call(self, call: TracedCall) -> SampledRun:
        effects = self._runner.decode_outcome(call.outcome)
        counters = call.trace[0] if call.trace else None
        if not isinstance(counters, np.ndarray):
            return SampledRun(effects)
        work, skipped_work, *counts = map(math.ceil, counters.ravel().tolist())
        iteration_count, skipped_count, term_count, inexact_count, saturation, *exits = counts
        return SampledRun(
            effects,
            work + skipped_work // PERTURBATION_SLOWDOWN,
            iteration_count,
            skipped_count,
            term_count,
            is_inexact=inexact_count != 0,
            has_saturated=bool(saturation),
            loop_exits=tuple(exits),
        )
