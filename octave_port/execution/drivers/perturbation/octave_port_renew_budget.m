function octave_port_renew_budget()
  % OCTAVE_PORT_RENEW_BUDGET  Perturb each of the next 200 operations, however many came before.
  %   Past 5000 operations only a sample is perturbed, which would miss those that follow a loop.
  global octave_port_work octave_port_earlier_work
  if octave_port_work > 4800
    octave_port_earlier_work += octave_port_work - 4800;
    octave_port_work = 4800;
  end
end
