function has_overrun = octave_port_has_overrun()
  % OCTAVE_PORT_HAS_OVERRUN  Return whether the innermost loop has missed its exit for good.
  global octave_port_sampling octave_port_max_iterations
  has_overrun = octave_port_sampling.loops{end}.count > octave_port_max_iterations;
end
