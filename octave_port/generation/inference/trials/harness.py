"""The runner whose job calls an instrumented function, and summarises what each call did."""

from collections.abc import Mapping

from octave_port.execution.interception.defaults import DEFAULT_SHADOWS
from octave_port.execution.interception.plot_stubs import build_plot_stubs
from octave_port.execution.interception.shadows import Scope, Shadow, Shadows
from octave_port.execution.octave_runner import OctaveRunner
from octave_port.generation.inference.trials.instrumentation import COUNTER_NAME, instrument_files
from octave_port.syntax.functions import OctaveFunction

# The remaining calls of a job are skipped after this many times the steps that one call may take,
_MAX_CALL_LIMITS_PER_JOB = 3
# or once this many calls have reached their own limit.
_MAX_UNFINISHED_CALLS_PER_JOB = 2

_SHADOWS: Shadows = {
    **DEFAULT_SHADOWS,
    "pause": Shadow(""),
    # The original starts `makeinfo` to format its message.
    "print_usage": Shadow.raise_error(
        "Octave:invalid-fun-call", "a function was called with invalid arguments"
    ).with_scope(Scope.GLOBAL),
}
# With two arguments it counts a statement. With one it starts a call, with that limit on steps.
_COUNTER = """function [state] = count_step__(index, weight)
  persistent covered = [] steps = 0 max_steps = Inf job_totals = [0, 0];
  if nargin == 2
    covered(index) = 1;
    steps += weight;
    if steps > max_steps
      error('octave_port:steps', 'it did not finish in %d steps', max_steps);
    end
  elseif nargin == 1
    job_totals += [steps, steps > max_steps];
    covered = zeros(1, $STATEMENT_COUNT);
    steps = 0;
    max_steps = index;
    state = job_totals;
  else
    state = [sum(covered), steps];
  end
end
"""
# The bits of `flaws` are those of `results.Flaw`. With a `max_steps` of 0, `code` is an example.
_ENTRY = """function [callees__, keeps_state__, evaluate__] = entry_$NUMBER()
  builtin('nargin', @$FUNCTION);  % makes a parse error a load error
  callees__{3} = @run_trial__;
  evaluate__ = [];  % no case holds a handle
  keeps_state__ = $KEEPS_STATE;
end
function [summary, message, identifier] = run_trial__(max_steps, code, varargin)
  rand('state', 1);
  randn('state', 1);
  message = identifier = '';
  if ~max_steps
    summary = evaluate_example__(code);
    return
  elseif any(count_step__(max_steps) >= $JOB_LIMITS)
    summary = [64, 0, 0, 0];
    return
  end
  missing_function_hook('', 'local');  % its hint takes up to 0.1 s
  warning('on', 'Octave:array-as-logical', 'local');
  warning('on', 'Octave:colon-nonscalar-argument', 'local');
  warning('off', 'Octave:possible-matlab-short-circuit', 'local');
  warning('off', 'Octave:deprecated-function', 'local');
  warning('off', 'Octave:deprecated-syntax', 'local');
  warning('off', 'Octave:legacy-function', 'local');
  try
    build = eval(code);
    inputs = build(varargin{:});
    lastwarn('');
    $ASSIGNMENT$FUNCTION(inputs{:});
    [message, identifier] = lastwarn();
    [flaws, count] = summarise__({$OUTPUTS}, 0);
    flaws = bitor(flaws, 2 * ~isempty(message) + 16 * ($NARGOUT && ~count));
  catch failure
    [flaws, count, message, identifier] = deal(1, 0, failure.message, failure.identifier);
  end
  state = count_step__();
  summary = [merge(state(2) > max_steps, 32, flaws), state, count];
  message = message(1:min(end, 300));
end
function [flaws, count] = summarise__(values, depth)
  flaws = 0;
  count = 0;
  for index = 1:builtin('numel', values) * (depth < 5)
    value = values{index};
    if isstruct(value)
      value = struct2cell(value);
    elseif is_function_handle(value) && depth == 0
      try
        inputs = num2cell(0.45 * ones(1, max(1, abs(nargin(value)))));
        value = value(inputs{:});
      catch failure
        if strcmp(failure.identifier, 'Octave:undefined-function')
          rethrow(failure);
        end
        [flaws, value] = deal(bitor(flaws, 2), 0);
      end
    end
    if iscell(value)
      [inner_flaws, inner_count] = summarise__(value, depth + 1);
      flaws = bitor(flaws, inner_flaws);
      count += inner_count;
    elseif isnumeric(value) || islogical(value) || ischar(value)
      flaws = bitor(flaws, 4 * ~all(isfinite(value(:))) + 8 * iscomplex(value));
      count += builtin('numel', value);
    end
  end
end
function value__ = evaluate_example__(code__)
  eval(code__);
end
"""


class HarnessRunner(OctaveRunner):
    """Runs cases of the form `(max_steps, code, *values)`.

    `code` is a handle that returns a cell of the function's arguments for `values`. The outputs are
    a row of flaws and the counts of statements, steps and elements; a message; and its identifier.
    """

    def __init__(self, function: OctaveFunction, timeout: float) -> None:
        # A function with no outputs is checked by its figures, so every plot needs a stub.
        shadows = _SHADOWS if function.outputs else {**_SHADOWS, **build_plot_stubs(0)}
        super().__init__(function, timeout=timeout, nargout=3, shadows=shadows)
        self.samples_functions = False
        sources = (content for name, content in function.files.items() if name.endswith(".m"))
        self._copies, statement_count = instrument_files(sources)
        nargout = len(function.outputs)
        outputs = ", ".join(f"out{index}__" for index in range(nargout))
        self._counter = _COUNTER.replace("$STATEMENT_COUNT", str(statement_count))
        job_limits = f"[{_MAX_CALL_LIMITS_PER_JOB} * max_steps, {_MAX_UNFINISHED_CALLS_PER_JOB}]"
        self._entry = _ENTRY
        for placeholder, text in {
            "$FUNCTION": function.qualified_name,
            "$KEEPS_STATE": str(int(function.has_persistent_state)),
            "$JOB_LIMITS": job_limits,
            "$ASSIGNMENT": f"[{outputs}] = " if outputs else "",
            "$OUTPUTS": outputs,
            "$NARGOUT": str(nargout),
        }.items():
            self._entry = self._entry.replace(placeholder, text)

    def build_job_files(self, job_number: int) -> Mapping[str, bytes]:
        # The counter's name is unique to the job, so that no earlier job's state is cached in it.
        counter_name = f"count_step_{job_number}"
        code = {
            f"entry_{job_number}.m": self._entry.replace("$NUMBER", str(job_number)).encode(),
            f"{counter_name}.m": self._counter.encode(),
        }
        files = dict(super().build_job_files(job_number))
        code |= {path: self._copies[data] for path, data in files.items() if data in self._copies}
        old_name, new_name = COUNTER_NAME.encode(), counter_name.encode()
        return files | {path: data.replace(old_name, new_name) for path, data in code.items()}
