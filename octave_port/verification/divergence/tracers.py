"""Run a function in either language, and return the assignments that each call executes."""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from octave_port.execution.calls import Outcome
from octave_port.execution.drivers.python_driver import normalize_name
from octave_port.execution.drivers.python_tracing import TraceLimits
from octave_port.execution.octave_runner import OctaveRunner
from octave_port.execution.python_runner import PythonRunner
from octave_port.execution.runner import Runner
from octave_port.execution.tracing import TracingRunner
from octave_port.syntax.instrumentation.variables import (
    HOOK_NAME,
    instrument_assignments,
    list_assigned_variables,
)
from octave_port.values.arguments import Case
from octave_port.values.codec import Encodable, decode_values
from octave_port.values.model import CharArray, Value
from octave_port.verification.divergence.model import Assignment, Site, Trace, TracedValue

# A step is a traced assignment or an iteration of a loop, and costs Octave about 0.05 ms.
MAX_STEPS = 2_000
# With MAX_STEPS, this bounds a trace to 32 MB.
MAX_VALUE_ELEMENTS = 2_000

# With no argument it returns the log, and with one it starts a call. Past the step limit it raises
# an error, which also ends a loop that a substituted value has made infinite. `plan` has a row for
# each site: the executions to skip, and the indices of its next and its last replacement.
_HOOK = f"""function value = {HOOK_NAME}(site, value)
  persistent steps max_steps sites values plan replacements;
  if nargin == 2
    if ++steps > max_steps
      error('octave_port:trace', 'the trace has too many steps');
    elseif ~site
      return;
    elseif isempty(plan)
      if (isnumeric(value) || islogical(value) || ischar(value)) ...
          && numel(value) <= {MAX_VALUE_ELEMENTS}
        sites(end + 1) = site;
        values{{end + 1}} = full(value);
      end
    elseif plan(site, 1)
      plan(site, 1) -= 1;
    elseif plan(site, 2) <= plan(site, 3)
      value = convert_replacement(replacements{{plan(site, 2)}}, value);
      plan(site, 2) += 1;
    end
  elseif nargin == 1
    [max_steps, plan] = site{{1:2}};
    replacements = site(3:end);
    steps = 0; sites = []; values = {{}};
  elseif steps > max_steps
    value = {{steps, []}};
  else
    value = [{{steps, sites}}, values];
  end
end

function value = convert_replacement(value, original)
  if isvector(value) && numel(value) == numel(original)
    value = reshape(value, size(original));
  elseif isvector(value) && rows(original) > 1 && columns(original) == 1
    value = value(:);
  end
  if ~isa(value, class(original)) && ~ischar(value)
    value = cast(value, class(original));
  end
end
"""


class Substitution(NamedTuple):
    """Replace what `site` assigns with `values` in turn, from its execution `start_index`."""

    site: Site
    start_index: int
    values: Sequence[TracedValue]


class OctaveTracer:
    """Runs a copy of the function of `runner` in which assignments to `variables` are traced."""

    def __init__(self, runner: OctaveRunner, variables: Collection[str]) -> None:
        function = runner.function
        files, sites = instrument_assignments(function.files, variables)
        locations = function.linkage.locations if function.linkage else {}
        self._sites = {
            number: Site(number, variable, _get_file_name(file, locations), line, is_partial)
            for number, (variable, file, line, is_partial) in enumerate(sites, 1)
        }
        files[f"{HOOK_NAME}.m"] = _HOOK.encode()
        self._runner = TracingRunner(
            runner, files, f"{HOOK_NAME}(settings__);", f"{HOOK_NAME}(){{:}}"
        )

    def trace_cases(
        self, cases: Sequence[Case], max_steps: Sequence[int]
    ) -> list[tuple[Trace, int]]:
        """Return the trace and the step count of each case, given its limit in `max_steps`."""
        settings = [(float(limit), np.empty((0, 0))) for limit in max_steps]
        traces: list[tuple[Trace, int]] = []
        for outcome, log in self._runner.trace_cases(cases, settings):
            # `clear all` in the function resets the hook, which leaves the step count empty.
            if outcome.status != "returned" or not np.asarray(log[0]).size:
                traces.append(((), 0))
                continue
            step_count, numbers = (np.ravel(np.asarray(entry)).astype(int) for entry in log[:2])
            sites = [self._sites[number] for number in numbers.tolist()]
            traces.append((_build_trace(sites, log[2:]), step_count.item()))
        return traces

    def run_substitutions(
        self, calls: Sequence[tuple[Case, Sequence[Substitution], int]]
    ) -> list[Outcome]:
        """Return the outcome of each case with its substitutions, within its number of steps."""
        settings: list[Sequence[Encodable]] = []
        for _, substitutions, max_steps in calls:
            plan = np.tile([0.0, 1.0, 0.0], (len(self._sites), 1))
            values: list[TracedValue] = []
            for site, start_index, replacements in substitutions:
                first_index = len(values) + 1
                values += replacements
                plan[site.number - 1] = start_index, first_index, len(values)
            settings.append([float(max_steps), plan, *values])
        cases = [case for case, _, _ in calls]
        return [call.outcome for call in self._runner.trace_cases(cases, settings)]


def _get_file_name(linked_file: str, locations: Mapping[str, Path]) -> str:
    """Return the name on disk of the file that a job has as `linked_file`."""
    return locations.get(linked_file.removesuffix(".m"), Path(linked_file)).name


def trace_port(
    runner: Runner, variables: Collection[str], cases: Sequence[Case], max_steps: Sequence[int]
) -> list[Trace]:
    """Return the assignments of the port to `variables`, in camelCase or snake_case."""
    keys = set(map(normalize_name, variables))
    if isinstance(runner, OctaveRunner):
        assigned = list_assigned_variables(runner.function.files)
        tracer = OctaveTracer(runner, [name for name in assigned if normalize_name(name) in keys])
        return [trace for trace, _ in tracer.trace_cases(cases, max_steps)]
    assert isinstance(runner, PythonRunner)
    outcomes = runner.trace_variables(cases, keys, TraceLimits(MAX_STEPS, MAX_VALUE_ELEMENTS))
    return list(map(_decode_python_trace, outcomes))


def _decode_python_trace(outcome: Outcome) -> Trace:
    if not outcome.outputs:
        return ()
    decoded: list[Any] = decode_values(np.asarray(outcome.outputs[0]).tobytes())
    rows = json.loads(decoded[0].text)
    return _build_trace([Site(0, *row) for row in rows], decoded[1:])


def _build_trace(sites: Iterable[Site], values: Iterable[Value]) -> Trace:
    counts: Counter[Site] = Counter()
    trace = []
    for site, value in zip(sites, values, strict=True):
        if isinstance(value, np.ndarray | CharArray):
            trace.append(Assignment(site, value, counts[site]))
        counts[site] += 1
    return trace
