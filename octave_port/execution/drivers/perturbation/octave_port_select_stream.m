function offset = octave_port_select_stream(stream_id)
  % OCTAVE_PORT_SELECT_STREAM  Restart the noise at the sequence STREAM_ID, which always repeats.
  %   OFFSET is the argument with which OCTAVE_PORT_RESTORE_STREAM returns to the previous one.
  global octave_port_count
  offset = octave_port_count - (100 * stream_id + 0.5);
  octave_port_count -= offset;
end
