function [values, omitted_indices] = octave_port_omit_values(values, limits)
  % OCTAVE_PORT_OMIT_VALUES  Apply the limits of a reply to its VALUES that are not numeric.
  %   LIMITS has the fields of ReplyLimits in protocol.py. A value past them is replaced with its
  %   class name. OMITTED_INDICES lists those, counting from 0.
  omitted_indices = [];
  indices = find(~(cellfun('isnumeric', values) | cellfun('islogical', values)));
  if is_within_limits(values(indices), limits(1), limits(2))
    return
  end
  is_numeric_only = limits(3);
  if is_numeric_only
    values(indices) = cellfun(@class, values(indices), 'UniformOutput', false);
  else
    shares = limits / numel(indices);
    is_within_share = @(value) is_within_limits({value}, shares(1), shares(2));
    indices(cellfun(is_within_share, values(indices))) = [];
    values(indices) = cellfun(@(value) [class(value) ' above the size limit'], values(indices), ...
                              'UniformOutput', false);
  end
  omitted_indices = indices - 1;
end

function is_within = is_within_limits(level, remaining_values, remaining_elements)
  % Return whether the values in LEVEL and all their descendants fit in the two counts.
  MAX_DEPTH = 32;  % the encoder omits deeper values
  is_within = true;
  for depth = 0:MAX_DEPTH
    if isempty(level)
      return
    end
    remaining_values -= numel(level);
    if remaining_values < 0 || (remaining_elements -= count_elements(level)) < 0
      is_within = false;
      return
    end
    handles = level(cellfun('isclass', level, 'function_handle'));
    structs = [level(cellfun('isclass', level, 'struct')), ...
               cellfun(@get_captured_variables, handles, 'UniformOutput', false)];
    cells = [level(cellfun('isclass', level, 'cell')), ...
             cellfun(@struct2cell, structs, 'UniformOutput', false)];
    children = cellfun(@vec, cells, 'UniformOutput', false);
    level = vertcat(cell(0, 1), children{:})';
  end
end

function count = count_elements(values)
  % Return the number of elements in VALUES. A sparse matrix counts only those that it stores.
  counts = cellfun('prodofsize', values);
  is_sparse = cellfun(@issparse, values);
  count = sum(counts(~is_sparse)) + sum(cellfun(@nnz, values(is_sparse)));
end

function variables = get_captured_variables(handle)
  % Return the variables that HANDLE captured, as a struct.
  details = functions(handle);
  variables = struct();
  if strcmp(details.type, 'anonymous') && ~isempty(details.workspace)
    variables = details.workspace{1};
  end
end
