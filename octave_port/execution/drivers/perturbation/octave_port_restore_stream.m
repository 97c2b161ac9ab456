function value = octave_port_restore_stream(offset, value)
  % OCTAVE_PORT_RESTORE_STREAM  Undo the OCTAVE_PORT_SELECT_STREAM that gave OFFSET. Return VALUE.
  global octave_port_count
  octave_port_count += offset;
end
