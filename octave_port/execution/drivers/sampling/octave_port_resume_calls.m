function octave_port_resume_calls()
  % OCTAVE_PORT_RESUME_CALLS  Perturb the next calls, unless a skipped iteration is running.
  global octave_port_sampling octave_port_call_countdown
  if octave_port_call_countdown < Inf
    octave_port_sampling.calls = octave_port_call_countdown = 0;
  end
end
