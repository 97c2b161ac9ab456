function octave_port_call_during_run(action)
  % OCTAVE_PORT_CALL_DURING_RUN  Call the handle ACTION, unless the run has ended.
  %   After a run, nothing keeps a write from reaching the user's files.
  global octave_port_run
  if ~isempty(octave_port_run)
    action();
  end
end
