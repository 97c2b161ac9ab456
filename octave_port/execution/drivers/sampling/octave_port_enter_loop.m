function countdown = octave_port_enter_loop(weight, is_conditional, handle_names)
  % OCTAVE_PORT_ENTER_LOOP  Start to count the iterations of a loop that has WEIGHT statements.
  %   HANDLE_NAMES are the variables that it reads which may hold an anonymous function.
  %   The fields of a loop are its arguments, and:
  %     count      its iterations, including those that it is about to skip
  %     noise      the amplitude and the position in the sequence of errors when it started
  %     limit      the work at which it starts to skip
  %     skipped    the skipped iterations and work of the run when it started
  %     totals     those of the run at the start of its last perturbed iteration, with all work
  %     increment  while it skips, what each iteration adds to the totals; otherwise empty
  %     handles    while it skips, the names and values of the handles that it has replaced
  global octave_port_sampling octave_port_work octave_port_amplitude octave_port_count
  % An outermost loop has this much work whatever preceded it, for a short table of errors.
  MIN_ALLOWANCE = 300;
  octave_port_work += 2;
  state = octave_port_sampling;
  limit = max(state.budget, octave_port_count_work() + MIN_ALLOWANCE * isempty(state.loops));
  octave_port_sampling.loops{end + 1} = struct('weight', weight, ...
    'is_conditional', is_conditional, 'handle_names', {handle_names}, 'count', 0, ...
    'noise', [octave_port_amplitude, octave_port_count], ...
    'limit', limit, 'skipped', state.totals(2:3), 'totals', [], 'increment', [], 'handles', {{}});
  countdown = 0;
end
