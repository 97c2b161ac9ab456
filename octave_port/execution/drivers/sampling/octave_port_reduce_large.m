function result = octave_port_reduce_large(operation, operands)
  % OCTAVE_PORT_REDUCE_LARGE  Call OPERATION once, with errors in those OPERANDS that are large.
  % Octave makes X' * X exactly symmetric only if both operands are one array.
  is_repeated = numel(operands) > 1 && size_equal(operands{1}, operands{end}) ...
    && ~nnz(operands{1} ~= operands{end});
  for index = find(cellfun(@octave_port_is_large, operands(1:end - is_repeated)))
    operands{index} = octave_port_scale_entries(operands{index});
  end
  if is_repeated
    operands{end} = operands{1};
  end
  result = operation(operands{:});
end
