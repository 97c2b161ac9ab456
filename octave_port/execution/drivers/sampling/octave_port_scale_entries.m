function values = octave_port_scale_entries(values)
  % OCTAVE_PORT_SCALE_ENTRIES  Move every entry of a large array by some of its own ulps.
  %   A Hermitian matrix stays Hermitian.
  global octave_port_amplitude octave_port_count octave_port_element_count octave_port_is_snapping
  octave_port_element_count += numel(values) / 10;
  phase = 1009 * (++octave_port_count);
  if ~octave_port_is_snapping
    factors = (octave_port_amplitude * 2^-52) * octave_port_draw_table(size(values), phase);
    factors += 1;
    if issquare(values) && values(2, 1) == values(1, 2)'
      values = octave_port_restore_symmetry(values .* factors, values);
    else
      values = values .* factors;
    end
  end
end
