function counters = octave_port_end_sampling()
  % OCTAVE_PORT_END_SAMPLING  Return the counters of the run, which sampled_runs.py reads.
  global octave_port_sampling octave_port_count octave_port_has_saturated
  totals = octave_port_sampling.totals;
  counters = [octave_port_count_work(), totals([3, 1, 2]), octave_port_sampling.terms, ...
    octave_port_count, octave_port_has_saturated, octave_port_sampling.exits];
end
