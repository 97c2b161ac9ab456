function work = octave_port_count_work()
  % OCTAVE_PORT_COUNT_WORK  Return the work of the perturbed operations so far.
  %   The errors of 500 elements take as long as one operator.
  global octave_port_work octave_port_element_count
  work = octave_port_work + 2^40 + octave_port_element_count / 500;
end
