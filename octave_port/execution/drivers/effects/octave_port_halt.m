function octave_port_halt(identifier, message)
  % OCTAVE_PORT_HALT  End the run with an error that `try` cannot suppress.
  %   The first call determines the outcome. Each later marker calls this with no argument.
  global octave_port_run octave_port_output octave_port_offset octave_port_site
  if isempty(octave_port_run.halt)
    octave_port_run.halt = struct('identifier', identifier, 'message', message, ...
                                  'site', octave_port_site, 'offset', ftell(octave_port_output));
    octave_port_offset = -1;
  end
  error(octave_port_run.halt.identifier, '%s', octave_port_run.halt.message);
end
