function values = octave_port_add_noise(values, scale)
  % OCTAVE_PORT_ADD_NOISE  Move each entry at random, by some ulps of its SCALE if that is finite.
  %   A Hermitian matrix stays Hermitian, and a sparse one keeps its zeros. A call of a built-in
  %   takes as long as ten operators, so the functions in this directory make few.
  global octave_port_amplitude octave_port_count octave_port_seed
  % The noise is a hash of a counter, so the code's own random numbers are not disturbed.
  phase = 1009 * (++octave_port_count);
  type = typeinfo(values);
  distance = (octave_port_amplitude * 2^-52) * scale;
  if nnz(scale - scale)
    distance(~isfinite(scale)) = 0;
  end
  if type(1) == 's'
    if type(2) == 'c'  % a real scalar of class double
      values += distance * sin(phase ^ 2 * octave_port_seed);
      return
    end
    [row_indices, column_indices, entries] = find(values);
    entries = octave_port_add_noise(entries, entries);
    moved = sparse(row_indices, column_indices, entries, rows(values), columns(values));
    values = octave_port_restore_symmetry(moved, values);
    return
  end
  % It is empty except in the sampled form, whose budget includes the elements.
  global octave_port_element_count
  octave_port_element_count += numel(values);
  shape = size(values);
  if numel(values) > 4096 && ~isempty(octave_port_element_count) && isreal(values)
    noise = distance .* octave_port_draw_table(shape, phase);
  else
    angles = reshape((phase + (1:numel(values))) .^ 2 * octave_port_seed, shape);
    if type(1) == 'm' || isreal(values)
      noise = distance .* sin(angles);
    else
      % A part that is zero stays, since its sign selects the side of a branch cut.
      noise = abs(distance) .* (sin(angles) .* (real(values) ~= 0 | imag(values) == 0) ...
        + 1i * cos(angles) .* (imag(values) ~= 0));
    end
  end
  if type(1) ~= 'm'
    noise *= 1 + (2^29 - 1) * isa(values, 'single');
    values = full(values);
  end
  if shape(1) == shape(2)
    values = octave_port_restore_symmetry(values + noise, values);
  else
    values += noise;
  end
end
