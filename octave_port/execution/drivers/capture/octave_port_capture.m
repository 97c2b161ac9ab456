function result = octave_port_capture(action, varargin)
  % OCTAVE_PORT_CAPTURE  Keep an evenly spaced sample of the calls of each numbered function.
  %   octave_port_capture('begin', LIMITS) starts a run; execution/capture/limits.py has LIMITS.
  %   octave_port_capture(NUMBER, ...) logs a call of function NUMBER with the further arguments.
  %   octave_port_capture('end') returns a table of the groups, a table of calls, and arguments.
  mlock();
  persistent limits keys counts strides oversized_counts samples sizes last_calls deadline
  if ischar(action)
    if strcmp(action, 'begin')
      limits = varargin{1};
      deadline = builtin('time') + limits.seconds;
    else
      result = build_result(keys, counts, oversized_counts, samples, last_calls, limits);
    end
    [keys, counts, strides, oversized_counts, sizes] = deal(zeros(0, 3), [], [], [], []);
    samples = last_calls = {};
    return
  end

  key = [action, numel(varargin), find_script_line(limits.entry)];
  group = find(all(keys == key, 2), 1);
  if isempty(group)
    is_same_count = keys(:, 1) == action & keys(:, 2) == key(2);
    if any(is_same_count) && sum(keys(:, 1) == action) >= limits.groups
      % The calls from further lines are only counted.
      key(3) = -1;
      group = find(all(keys == key, 2), 1);
    end
  end
  if isempty(group)
    group = rows(keys) + 1;
    keys(group, :) = key;
    [counts(group), strides(group), oversized_counts(group), sizes(group)] = deal(0, 1, 0, 0);
    samples{group} = {};
  end
  counts(group) += 1;
  if key(3) < 0
    return
  end
  last_calls{group} = varargin;
  if ~mod(counts(group) - 1, strides(group))
    element_count = count_elements(varargin, 0);
    if element_count > limits.elements
      oversized_counts(group) += 1;
      strides(group) *= 2;
    else
      samples{group}{end + 1} = varargin;
      sizes(group) += element_count;
      sample_count = numel(samples{group});
      if sample_count > limits.calls || (sample_count > 1 && sum(sizes) > 4 * limits.elements)
        samples{group} = samples{group}(1:2:end);
        sizes(group) /= 2;
        strides(group) *= 2;
      end
    end
  end
  if builtin('time') > deadline
    octave_port_halt('octave_port:deadline', 'it was about to time out');
  end
end

function line = find_script_line(entry_name)
  % Return the line of the outermost frame of ENTRY_NAME.
  stack = dbstack();
  line = [0, stack(find(strcmp({stack.name}, entry_name), 1, 'last')).line](end);
end

function result = build_result(keys, counts, oversized_counts, samples, last_calls, limits)
  % Return the tables and the calls, in order of priority, that fit in LIMITS.elements together.
  calls = {};
  table = zeros(0, 3);
  for group = find(keys(:, 3) >= 0)'
    group_calls = samples{group};
    if counts(group) > numel(group_calls) + oversized_counts(group)
      group_calls{end + 1} = last_calls{group};
    end
    priority = 0;
    for index = order_by_bisection(numel(group_calls))
      calls{end + 1} = group_calls{index};
      table(end + 1, :) = [priority++, count_elements(calls{end}, 0), group];
    end
  end
  [table, order] = sortrows(table);
  is_returned = false(size(order));
  remaining_count = limits.elements;
  for index = 1:numel(order)
    is_returned(index) = table(index, 2) <= remaining_count;
    remaining_count -= is_returned(index) * table(index, 2);
    oversized_counts(table(index, 3)) += ~is_returned(index) && ~table(index, 1);
  end
  group_table = [keys, counts(:), oversized_counts(:)];
  result = {group_table, table(is_returned, 3), calls(order(is_returned))};
end

function order = order_by_bisection(count)
  % Return 1:COUNT as the first, the last, the middle, the quartiles and so on.
  order = 1:min(count, 1);
  for interval_count = 2 .^ (0:ceil(log2(max(count, 1))))
    for index = round(1 + (count - 1) * (1:interval_count) / interval_count)
      if count && ~any(order == index)
        order(end + 1) = index;
      end
    end
  end
end

function count = count_elements(values, depth)
  % Return the elements in the cell array VALUES at any depth. The header of a value counts as 8.
  MAX_DEPTH = 32;
  count = 8 * numel(values);
  if depth > MAX_DEPTH
    return
  end
  is_array = cellfun('isnumeric', values) | cellfun('islogical', values) ...
             | cellfun('isclass', values, 'char');
  arrays = values(is_array);
  lengths = cellfun('prodofsize', arrays) .* (2 - cellfun('isreal', arrays));
  is_sparse = cellfun(@issparse, arrays);
  lengths(is_sparse) = 4 * cellfun(@nnz, arrays(is_sparse));
  count += sum(lengths(:));
  for index = find(~is_array(:))'
    value = values{index};
    if is_function_handle(value)
      details = functions(value);
      value = {};
      if strcmp(details.type, 'anonymous')
        value = details.workspace;
      end
    elseif isstruct(value)
      value = [fieldnames(value); struct2cell(value)(:)];
    end
    if iscell(value)
      count += count_elements(value, depth + 1);
    end
  end
end
