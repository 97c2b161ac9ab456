function is_skipped = octave_port_skip_call()
  % OCTAVE_PORT_SKIP_CALL  Return whether this call of a user's function runs its original body.
  %   It samples the calls that no loop of the user's makes: those of recursion, cellfun or a solver.
  %   If it skips, OCTAVE_PORT_CALL_COUNTDOWN has the number of calls that do.
  global octave_port_sampling octave_port_call_countdown
  % Each statement or perturbed iteration has this many perturbed calls, whatever preceded it.
  MIN_CALL_COUNT = 32;
  MAX_SKIP_COUNT = 9973;
  % The work of a typical call.
  CALL_WEIGHT = 10;
  state = octave_port_sampling;
  % The countdown ends at 0 after a skip, and is negative after a perturbed call.
  is_skipped = octave_port_call_countdown < 0 && state.calls >= MIN_CALL_COUNT ...
    && octave_port_count_work() > state.budget;
  octave_port_call_countdown = is_skipped * min(state.calls, MAX_SKIP_COUNT);
  state.calls += octave_port_call_countdown + ~is_skipped;
  state.totals += octave_port_call_countdown * [1, 1, CALL_WEIGHT] + [~is_skipped, 0, 0];
  octave_port_sampling = state;
end
