function values = octave_port_clamp_range(values, may_overflow, may_underflow)
  % OCTAVE_PORT_CLAMP_RANGE  Round an overflow toward zero, and an underflow away from it.
  %   The masks select the entries whose exact value is finite, and those where it is not zero.
  is_overflow = isinf(values) & may_overflow;
  if any(is_overflow(:))
    octave_port_mark_saturation(true);
    values(is_overflow) = sign(real(values(is_overflow))) * realmax(class(values)) / 2;
  end
  is_underflow = values == 0 & may_underflow;
  if any(is_underflow(:))
    values(is_underflow) = realmin(class(values));
  end
end
