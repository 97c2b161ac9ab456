function is_large = octave_port_is_large(values)
  % OCTAVE_PORT_IS_LARGE  Return whether VALUES is a large, full array of inexact doubles.
  %   Finding its exact entries would take fifty times as long as the operation that made it.
  MIN_ELEMENT_COUNT = 4096;
  count = numel(values);
  is_large = count >= MIN_ELEMENT_COUNT && isa(values, 'double') && ~issparse(values) ...
    && ~all(octave_port_is_short(values(ceil(count * rem((1:64) * 0.618034, 1)))));
end
