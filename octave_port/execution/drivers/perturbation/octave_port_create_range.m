function values = octave_port_create_range(first, step, limit)
  % OCTAVE_PORT_CREATE_RANGE  Return FIRST:STEP:LIMIT, with random errors in its inexact entries.
  %   Octave includes a limit that rounding misses by 3 ulps. That margin grows with the noise.
  global octave_port_amplitude octave_port_is_snapping
  if isfloat(step) && isscalar(step) && isscalar(first) && isscalar(limit) && step ~= fix(step)
    step_count = (limit - first) / step;
    if abs(step_count - round(step_count)) < 1024 * eps(step_count)
      limit = first + (round(step_count) + 0.5) * step;
    end
  end
  values = first:step:limit;
  if octave_port_amplitude && isfloat(values) && step ~= fix(step) && abs(limit) < Inf
    scale = max(abs(first), abs(values)) .* ~octave_port_is_short(values);
    moved = octave_port_add_noise(values, scale .* (values ~= first));
    values = merge(octave_port_is_snapping, octave_port_snap_result(values, moved), moved);
  end
end
