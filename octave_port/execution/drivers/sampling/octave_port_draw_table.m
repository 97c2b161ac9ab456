function noise = octave_port_draw_table(shape, phase)
  % OCTAVE_PORT_DRAW_TABLE  Return an array of SHAPE with numbers from -1 to 1, which PHASE selects.
  %   It is a slice of a stored table, since a sine takes as long as thirty additions.
  global octave_port_seed octave_port_noise_table
  % A prime, so that the rows of a matrix do not repeat.
  PERIOD = 16381;
  count = prod(shape);
  if numel(octave_port_noise_table) < count + PERIOD
    period = sin((1009 + (1:PERIOD)') .^ 2 * octave_port_seed);
    octave_port_noise_table = period(:, ones(1, ceil(count / PERIOD) + 1))(:);
  end
  offset = floor(rem(phase ^ 2 * octave_port_seed, PERIOD));
  noise = reshape(octave_port_noise_table(offset + 1:offset + count), shape);
end
