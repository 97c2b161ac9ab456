function octave_port_end_segment(is_prompt)
  % OCTAVE_PORT_END_SEGMENT  Attribute the output since the last call to the statement that printed
  %   it.
  %   The end offset of a segment is stored negated if IS_PROMPT.
  global octave_port_output octave_port_offset octave_port_printing_site octave_port_run ...
    octave_port_segment_ends octave_port_segment_sites octave_port_segment_count
  if octave_port_offset < 0
    octave_port_halt();
  end
  octave_port_offset = ftell(octave_port_output);
  octave_port_segment_ends(++octave_port_segment_count) = (1 - 2 * is_prompt) * octave_port_offset;
  octave_port_segment_sites(octave_port_segment_count) = octave_port_printing_site;
  if octave_port_offset > octave_port_run.limits.printed_bytes
    octave_port_halt('octave_port:limit', 'printed_bytes');
  elseif octave_port_segment_count > octave_port_run.limits.printed_segments
    octave_port_halt('octave_port:limit', 'printed_segments');
  end
end
