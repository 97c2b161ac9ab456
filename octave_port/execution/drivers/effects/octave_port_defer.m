function octave_port_defer(varargin)
  % OCTAVE_PORT_DEFER  Pass these arguments to `builtin` when the run ends, in reverse order of
  %   calls.
  global octave_port_run
  if ~isempty(octave_port_run)
    octave_port_run.cleanups{end + 1} = varargin;
  end
end
