function octave_port_begin_sampling(budget, known_exits, keeps_integers)
  % OCTAVE_PORT_BEGIN_SAMPLING  Start a run that perturbs every operation until BUDGET is spent.
  %   A unit of work is one perturbed operator. OCTAVE_PORT_SAMPLING has these fields:
  %     loops    the running loops, outermost first, as OCTAVE_PORT_ENTER_LOOP describes them
  %     totals   the iterations and calls, the skipped ones, and the work if those were perturbed
  %     calls    the calls of the user's functions since the last statement or iteration
  %     exits    the distinct iteration counts of its loops that have a condition and have skipped
  %     terms    the most terms in a sum or product of arrays
  %   KNOWN_EXITS are the exits of an earlier run, near which iterations are perturbed.
  %   With KEEPS_INTEGERS, a scalar product or quotient that is almost an integer becomes one.
  global octave_port_sampling octave_port_call_countdown octave_port_element_count octave_port_work
  global octave_port_noise_table octave_port_keeps_integers
  octave_port_keeps_integers = keeps_integers;
  octave_port_noise_table = [];
  octave_port_sampling = struct('budget', budget, 'loops', {{}}, 'totals', [0, 0, 0], ...
    'calls', 0, 'exits', zeros(1, 0), 'known_exits', known_exits, 'terms', 0);
  octave_port_call_countdown = octave_port_element_count = 0;
  % The perturbed operators take their own sample once this is positive, which is never.
  % While it is negative, they use the cheaper errors for large arrays.
  octave_port_work = -2^40;
end
