function octave_port_leave_loop(countdown)
  % OCTAVE_PORT_LEAVE_LOOP  End the innermost loop, which had COUNTDOWN - 1 more iterations to skip.
  global octave_port_sampling octave_port_call_countdown octave_port_amplitude octave_port_count
  % The largest exits that are kept.
  MAX_EXIT_COUNT = 8;
  state = octave_port_sampling;
  loop = state.loops{end};
  if countdown > 1
    loop.count -= countdown - 1;
    state.totals -= (countdown - 1) * loop.increment;
  end
  for entry = loop.handles
    assignin('caller', entry{:});
  end
  if loop.is_conditional && state.totals(2) > loop.skipped(1) && ~any(state.exits == loop.count)
    state.exits = sort([state.exits, loop.count], 'descend')(1:min(end, MAX_EXIT_COUNT));
  end
  octave_port_amplitude = loop.noise(1);
  if numel(state.loops) == 1 && octave_port_count ~= loop.noise(2)
    % Opposite runs have opposite errors again, even if they left the loop at other iterations.
    octave_port_count = loop.noise(2) + 997;
  end
  state.loops(end) = [];
  state.calls = octave_port_call_countdown = 0;
  octave_port_sampling = state;
end
