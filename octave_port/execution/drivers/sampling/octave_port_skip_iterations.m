function skip_count = octave_port_skip_iterations()
  % OCTAVE_PORT_SKIP_ITERATIONS  Return how many iterations, from this one, run the original body.
  %   With 0, this iteration of the innermost loop is perturbed, as is each that follows a skip.
  global octave_port_sampling octave_port_call_countdown octave_port_work octave_port_amplitude
  % The work that a loop may spend for each unit that it skips: about a tenth more time.
  CREDIT_RATIO = 1 / 5000;
  % A prime, so that the sample does not follow a period of the loop.
  MAX_SKIP_COUNT = 9973;
  % A loop that waits for convergence to the last digit ends only in a long enough skip.
  MAX_CONDITIONAL_COUNT = 64;
  % Whether rounding decides the exit of such a loop shows only in its last iterations.
  EXIT_MARGIN = 3;
  MAX_GAIN = 256;
  ++octave_port_work;
  state = octave_port_sampling;
  loop = state.loops{end};
  work = octave_port_count_work();
  is_overdue = loop.is_conditional && loop.count >= MAX_CONDITIONAL_COUNT;
  is_over_limit = work > loop.limit + CREDIT_RATIO * (state.totals(3) - loop.skipped(2));
  skip_count = 2 * loop.count + 1;
  if loop.is_conditional
    distances = state.known_exits - loop.count;
    skip_count = max(min([skip_count, distances(distances >= 0) - EXIT_MARGIN]), 0);
  else
    skip_count = min(skip_count, MAX_SKIP_COUNT);
  end
  if loop.count && skip_count && isempty(loop.increment) && (is_overdue || is_over_limit)
    change = state.totals + [0, 0, work] - loop.totals;
    loop.increment = [change(1), change(1), change(3) + loop.weight];
    loop.count += skip_count;
    state.totals += skip_count * loop.increment;
    octave_port_call_countdown = Inf;
    % A call that selects the form of an anonymous function takes three times as long.
    for name = loop.handle_names
      if ~evalin('caller', ['builtin("exist", "' name{1} '", "var")'])
        continue
      end
      value = evalin('caller', name{1});
      if is_function_handle(value) && ~isempty(strfind(func2str(value), 'octave_port_forms'))
        workspace = functions(value).workspace{1};
        loop.handles(:, end + 1) = {name{1}; value};
        assignin('caller', name{1}, workspace.octave_port_forms{1});
      end
    end
  else
    for entry = loop.handles
      assignin('caller', entry{:});
    end
    loop.handles = {};
    % After a skip, its errors stand for those of the iterations that the next one omits.
    gain = min(sqrt(1 + skip_count * ~isempty(loop.increment)), MAX_GAIN);
    octave_port_amplitude = gain * loop.noise(1);
    loop.increment = [];
    loop.totals = state.totals + [0, 0, work];
    loop.count += 1;
    state.totals(1) += 1;
    skip_count = state.calls = octave_port_call_countdown = 0;
  end
  state.loops{end} = loop;
  octave_port_sampling = state;
end
