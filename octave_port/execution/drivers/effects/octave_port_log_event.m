function octave_port_log_event(channel, varargin)
  % OCTAVE_PORT_LOG_EVENT  Log the arguments on CHANNEL, with the site of the running statement.
  global octave_port_events octave_port_event_count octave_port_event_bytes octave_port_site ...
    octave_port_run
  if isempty(octave_port_run) || ~isempty(octave_port_run.halt)
    return
  end
  octave_port_event_bytes += sizeof(varargin);
  if octave_port_event_bytes > octave_port_run.limits.event_bytes
    octave_port_halt('octave_port:limit', 'event_bytes');
  elseif octave_port_event_count >= octave_port_run.limits.event_count
    octave_port_halt('octave_port:limit', 'event_count');
  end
  octave_port_events{++octave_port_event_count} = [{channel, octave_port_site}, varargin];
end
