"""Find the first variable that diverges, by substituting the port's values into the reference.

A shared name proves nothing, since the port may use it for something else. A variable is reported
only if the reference, given the port's values of it, returns the port's outputs: on the
counterexample, and on other failing and passing cases.
"""

from collections.abc import Iterator, Sequence

from octave_port.errors import OctavePortError
from octave_port.execution.octave_runner import OctaveRunner
from octave_port.execution.runner import Runner
from octave_port.execution.workers.steps import enter_step
from octave_port.syntax.instrumentation.variables import list_assigned_variables
from octave_port.values.traversal import count_elements
from octave_port.verification.case_results import CaseResult
from octave_port.verification.comparison import (
    has_finite_outputs,
)
from octave_port.verification.diagnosis.sampling import sample_evenly, select_distinct
from octave_port.verification.divergence.model import Divergence
from octave_port.verification.divergence.pairings import (
    Pairing,
    TracePair,
    find_index,
    list_companions,
    match_variables,
    propose_pairings,
)
from octave_port.verification.divergence.substitution import Group, Substituter, TracedCase
from octave_port.verification.divergence.tracers import MAX_STEPS, OctaveTracer, trace_port
from octave_port.verification.leaves.alignment import LeafAligner

# The other failures, and the passes, on which a pairing is tested.
FAILING_CONTROL_COUNT, PASSING_CONTROL_COUNT = 5, 3
# A control with more steps is dropped, since each pairing runs it again.
MAX_CONTROL_STEPS = 200
# The results of each kind from which the controls are chosen.
CONTROL_POOL_SIZE = 40
# One mistake can be in several lines, as in two quartiles. Up to this many are substituted at once.
MAX_GROUP_SIZE = 4
# The hypotheses that are tested on the counterexample, however long its trace is.
MIN_TESTED_COUNT = 3


@enter_step("tracing variables")
def find_divergence(
    reference: OctaveRunner,
    port: Runner,
    aligner: LeafAligner,
    example: CaseResult,
    results: Sequence[CaseResult],
) -> Divergence | None:
    """Return the first divergence on `example`, or None if none is confirmed on `results`."""
    if not (example.failures and _has_paired_outputs(example)):
        return None
    if not (variables := list_assigned_variables(reference.function.files)):
        return None
    selected = [example, *_select_controls(example, results)]
    cases = [result.case for result in selected]
    max_steps = [MAX_STEPS] + [MAX_CONTROL_STEPS] * (len(cases) - 1)
    try:
        port_traces = trace_port(port, variables, aligner.convert_cases(cases), max_steps)
        port_names = {assignment.site.variable for trace in port_traces for assignment in trace}
        if not (port_traces[0] and (shared := match_variables(variables, port_names))):
            return None
        tracer = OctaveTracer(reference, shared)
        traced = [
            TracedCase(result, TracePair(trace, port_trace), step_count)
            for result, port_trace, (trace, step_count) in zip(
                selected, port_traces, tracer.trace_cases(cases, max_steps), strict=True
            )
        ]
        controls = [case for case in traced[1:] if all(case.traces)]
        return _Search(Substituter(tracer, aligner), traced[0], controls).find_first(shared)
    except OctavePortError:  # the verdict is settled, and only the divergence is lost
        return None


def _has_paired_outputs(result: CaseResult) -> bool:
    return bool(result.expected.outputs and result.actual.outputs)


def _select_controls(example: CaseResult, results: Sequence[CaseResult]) -> list[CaseResult]:
    """Return failures and passes of moderate size, since the smallest are often degenerate."""
    controls = []
    for has_failed, count in ((True, FAILING_CONTROL_COUNT), (False, PASSING_CONTROL_COUNT)):
        group = [r for r in results if (r.has_failed if has_failed else r.has_passed)]
        usable = [
            result
            for result in select_distinct(sample_evenly(group, CONTROL_POOL_SIZE))
            if result is not example and _has_paired_outputs(result)
            if has_finite_outputs(result.expected)
        ]
        usable.sort(key=lambda result: count_elements(result.case))
        start = len(usable) // 5 if len(usable) > 4 * count else 0
        controls += sample_evenly(usable[start : len(usable) - 2 * start], count)
    return controls


class _Search:
    def __init__(
        self, substituter: Substituter, example: TracedCase, controls: Sequence[TracedCase]
    ) -> None:
        self._select_reproducing = substituter.select_reproducing
        self._example, self._controls = example, controls

    def find_first(self, variables: dict[str, str]) -> Divergence | None:
        """Return the earliest confirmed divergence of `variables`, which maps the shared names."""
        traces = self._example.traces
        proposed = propose_pairings(variables, traces, [case.traces for case in self._controls])
        ranked = sorted(proposed, key=self._locate_first_difference)
        singles: list[Group] = [(pairing,) for pairing in ranked]
        plausible = self._select_reproducing(singles, [self._example], MIN_TESTED_COUNT)
        confirmed = self._select_reproducing(plausible, self._controls)
        # Earlier variables may explain the failure together, though none does alone.
        confirmed_name = confirmed[0][0].reference_variable if confirmed else None
        earlier = ranked[: singles.index(confirmed[0])] if confirmed else ranked
        heads = [pairing for pairing in earlier if pairing.reference_variable != confirmed_name]
        if not (confirmed := self._confirm_groups(heads, variables) or confirmed):
            return None
        first = confirmed[0][0]
        # The final value of an accumulator is reproduced whatever the order of its terms.
        is_accumulated = (first._replace(sites=None),) in plausible
        shows_last = (is_accumulated or _is_partial(first)) and not self._has_aligned_steps(first)
        expected, actual = first.list_differences(traces)[-1 if shows_last else 0]
        return Divergence(expected, actual, first.convention)

    def _confirm_groups(self, heads: Sequence[Pairing], variables: dict[str, str]) -> list[Group]:
        """Return the groups that reproduce all cases, and start with a necessary one of `heads`."""
        if not heads:
            return []
        failures = [case.traces for case in self._controls if case.result.has_failed]
        companions = list_companions(variables, self._example.traces, failures)
        groups = [group for head in heads for group in _generate_groups(head, companions)]
        plausible = self._select_reproducing(groups, [self._example])
        tails = [group[1:] for group in plausible]
        sufficient = self._select_reproducing(tails, [self._example], len(tails))
        necessary = [group for group in plausible if group[1:] not in sufficient]
        return self._select_reproducing(necessary, self._controls)

    def _locate_first_difference(self, pairing: Pairing) -> int:
        """Return the index in the reference's trace from which `pairing` is known to differ."""
        traces = self._example.traces
        is_incomplete = _is_partial(pairing) and not self._has_aligned_steps(pairing)
        expected, _ = pairing.list_differences(traces)[-1 if is_incomplete else 0]
        return find_index(traces.reference, expected)

    def _has_aligned_steps(self, pairing: Pairing) -> bool:
        """Return whether the sites of `pairing` agree in their first iterations on some case."""
        if pairing.list_differences(self._example.traces)[0][0].execution_index:
            return True
        return any(
            case.result.has_passed
            and min(map(len, pairing.select_assignments(case.traces))) > 1
            and not pairing.list_differences(case.traces)
            for case in self._controls
        )


def _is_partial(pairing: Pairing) -> bool:
    return any(site.is_partial for site in pairing.sites or ())


def _generate_groups(head: Pairing, companions: Sequence[Pairing]) -> Iterator[Group]:
    """Yield `head` with the `companions` that follow its variable, and with the one before it."""
    names = [companion.reference_variable for companion in companions]
    if head.reference_variable in names:
        index = names.index(head.reference_variable)
        for end in range(index + 2, min(index + MAX_GROUP_SIZE, len(names)) + 1):
            yield head, *companions[index + 1 : end]
        if index:
            yield head, companions[index - 1]
