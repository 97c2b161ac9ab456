function result = octave_port_multiply_transposed(left, side, right)
  % OCTAVE_PORT_MULTIPLY_TRANSPOSED  Return LEFT' * RIGHT if SIDE is 1, and else LEFT * RIGHT'.
  %   Octave fuses each into one operation, which makes X' * X exactly symmetric.
  if side == 1
    result = left' * right;
  else
    result = left * right';
  end
end
