"""Run an instrumented copy of an Octave function, and return what each call traced."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from octave_port.execution.calls import Outcome
from octave_port.execution.interception.shadows import Shadow
from octave_port.execution.octave_runner import OctaveRunner
from octave_port.values.arguments import Case
from octave_port.values.codec import Encodable
from octave_port.values.model import Value

# Instrumented code makes a call for each operation, which slows a scalar loop about this much.
TIMEOUT_FACTOR = 50
# Settings and traces travel as the outputs and the arguments of replayed calls.
_CHANNEL = {"trace__": Shadow.replay(())}


class TracedCall(NamedTuple):
    outcome: Outcome
    # Empty if the call timed out, crashed or was skipped.
    trace: tuple[Value, ...]


class TracingRunner(OctaveRunner):
    """Runs the function of `original` in its process, with `files` in place of its own.

    `setup_code` runs before each call, and finds that call's settings in the cell `settings__`.
    `trace_code` is a list of Octave expressions that is evaluated after it, even if it raised an
    error. `files` may include further private functions. Its attributes follow `original`.
    The `timeout` of a call is by default TIMEOUT_FACTOR times that of `original`.
    """

    def __init__(
        self,
        original: OctaveRunner,
        files: Mapping[str, bytes],
        setup_code: str,
        trace_code: str,
        timeout: float | None = None,
    ) -> None:
        # The copy shares the steps of `original`, and so their limits and their deactivation.
        vars(self).update(vars(original))
        self._original, self._shadows = original, {**original._shadows, **_CHANNEL}
        timeout = timeout or TIMEOUT_FACTOR * self._timeouts.per_call
        self._timeouts = replace(self._timeouts, per_call=timeout)
        own_files = original.function.files
        self._copies = {own_files[name]: files[name] for name in own_files if name in files}
        self._added_files = {f"private/{n}": files[n] for n in files if n not in own_files}
        self._surrounding_code = (
            f"settings__ = octave_port_replay(0, 0);\n{setup_code}\nunwind_protect",
            f"unwind_protect_cleanup\noctave_port_replay(0, 0, {trace_code});\nend_unwind_protect",
        )

    def build_job_files(self, job_number: int) -> Mapping[str, bytes]:
        files = super().build_job_files(job_number)
        copies = {path: self._copies.get(content, content) for path, content in files.items()}
        return copies | self._added_files

    def trace_cases(
        self, cases: Sequence[Case], settings: Sequence[Sequence[Encodable]] = ()
    ) -> list[TracedCall]:
        """Return the outcome and the trace of each case. `settings` has values for each, if any."""
        self.nargout, self.max_nargout = self._original.nargout, self._original.max_nargout
        outcomes = self.run_cases(cases, [[values] for values in settings])
        return [TracedCall(outcome, _get_trace(outcome)) for outcome in outcomes]


def _get_trace(outcome: Outcome) -> tuple[Value, ...]:
    return outcome.intercepted_calls[-1].call.arguments if outcome.intercepted_calls else ()
