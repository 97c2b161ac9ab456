function is_short = octave_port_is_short(values)
  % OCTAVE_PORT_IS_SHORT  Return whether each entry is a number that a person could have typed.
  %   Those are the integers below 2^53, and below 1e7 the multiples of 1/640000, which include
  %   ten binary or four decimal places. An operation is exact if its operands and result are short.
  values = double(values);
  magnitudes = abs(values);
  steps = 640000 - 639999 * (magnitudes >= 1e7);
  is_short = round(values .* steps) ./ steps == values & magnitudes < 2^53;
end
