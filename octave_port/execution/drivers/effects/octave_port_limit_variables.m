function variables = octave_port_limit_variables(variables, limits)
  % OCTAVE_PORT_LIMIT_VARIABLES  Return the struct VARIABLES as rows {name, value, is_omitted}.
  %   The smallest are kept, up to the total size in LIMITS. An omitted value is its class name.
  names = __fieldnames__(variables);
  values = struct2cell(variables);
  is_omitted = false(size(values));
  if ~isempty(values)
    % The sizeof of a range does not count its elements, and each takes a double in the reply.
    element_counts = cellfun('prodofsize', values) .* ~cellfun(@issparse, values);
    [sizes, order] = sort(max(cellfun(@sizeof, values), 8 * element_counts));
    is_omitted(order) = cumsum(sizes) > limits.variable_bytes;
    is_container = cellfun('isclass', values, 'cell') | cellfun('isclass', values, 'struct');
    for index = find(is_container & ~is_omitted)'
      container_limits = [limits.container_values, limits.variable_bytes / 8, true];
      [~, omitted] = octave_port_omit_values(values(index), container_limits);
      is_omitted(index) = ~isempty(omitted);
    end
    values(is_omitted) = cellfun(@class, values(is_omitted), 'UniformOutput', false);
  end
  variables = [names, values, num2cell(is_omitted)];
end
