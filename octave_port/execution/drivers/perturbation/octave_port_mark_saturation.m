function octave_port_mark_saturation(is_saturated)
  % OCTAVE_PORT_MARK_SATURATION  Record whether any entry overflowed or lost all of an operand.
  %   A NaN or Inf may then be due to rounding even if it is in every run: among hundreds of such
  %   entries, the random errors of some add up to zero.
  global octave_port_has_saturated
  octave_port_has_saturated |= any(is_saturated(:));
end
