function values = octave_port_sample_handles(values, table, probe_arguments, level, depth)
  % OCTAVE_PORT_SAMPLE_HANDLES  Replace each handle in the cell array VALUES with calls of it.
  %   TABLE and PROBE_ARGUMENTS are those of probes.py. LEVEL counts the enclosing handles, and
  %   DEPTH the enclosing containers. workers/sampled_handles.py reads the replacements.
  %   With no argument, forget the handles of the previous job.
  MAX_DEPTH = 32;
  if nargin == 0
    accepts_output_count();
    return
  elseif nargin < 4
    level = depth = 0;
  end
  is_numeric = cellfun('isnumeric', values);
  if all(is_numeric(:)) || depth >= MAX_DEPTH
    return
  end
  is_handle = cellfun('isclass', values, 'function_handle');
  is_cell = cellfun('isclass', values, 'cell');
  for index = find(is_handle | is_cell | cellfun('isclass', values, 'struct'))(:)'
    value = values{index};
    if is_handle(index)
      values{index} = sample_handle(value, table, probe_arguments, level, depth);
    elseif is_cell(index)
      values{index} = octave_port_sample_handles(value, table, probe_arguments, level, depth + 1);
    elseif ~isempty(items = struct2cell(value))
      items = octave_port_sample_handles(items, table, probe_arguments, level, depth + 1);
      values{index} = reshape(cell2struct(items, fieldnames(value), 1), size(value));
    end
  end
end

function sampled = sample_handle(handle, table, probe_arguments, level, depth)
  % Return a struct with the text of HANDLE, a row [key, has_result] for each call, and the result
  % or the error message of each call. Each further output has a row and a result of its own.
  % Past MAX_FUNCTION_LEVELS, it has the text alone.
  MAX_FUNCTION_LEVELS = 2;
  sampled.octave_port_handle = func2str(handle);
  if level >= MAX_FUNCTION_LEVELS
    return
  end
  [arities, stops_at_result] = list_arities(handle);
  is_available = [true; ~cellfun('isempty', probe_arguments)];
  is_complete = all(is_available(table(:, 4:end) + 1), 2);
  calls = zeros(0, 2);
  results = {};
  for arity = arities
    probes = table(table(:, 2) == arity & is_complete, :);
    [arity_calls, arity_results] = collect_outputs(handle, probes, probe_arguments);
    calls = [calls; arity_calls];
    results = [results, arity_results];
    if stops_at_result && any(arity_calls(:, 2))
      break
    end
  end
  sampled.calls = calls;
  sampled.results = ...
    octave_port_sample_handles(results, table, probe_arguments, level + 1, depth + 2);
end

function [arities, stops_at_result] = list_arities(handle)
  % Return the numbers of arguments with which to call HANDLE. The optional arguments of a library
  % function, such as the dimension of sum, are not part of a port, so it stops at the first result.
  MAX_ARITY = 3;
  stops_at_result = strcmp(functions(handle).type, 'simple');
  if stops_at_result
    arities = [1:MAX_ARITY, 0];
    return
  end
  try
    arities = nargin(handle);
  catch
    arities = -1;  % Octave cannot count the parameters of some nested and private functions
  end
  if arities < 0
    arities = -arities - 1:MAX_ARITY;
  end
end

function [calls, results] = collect_outputs(handle, probes, probe_arguments)
  % Return a row [key, has_result] and a result for each output of HANDLE on each row of PROBES.
  % The first output comes from the smallest nargout that succeeds, since deal accepts only one.
  KEYS_PER_OUTPUT = 1000;
  MAX_OUTPUT_COUNT = 4;
  [has_result, results] = call_handle(handle, probes, probe_arguments, 1);
  calls = [probes(:, 1), has_result];
  collected_count = double(any(has_result));
  if ~collected_count && all(cellfun('isempty', strfind(results, 'nargout')))
    return  % an invalid call of a library function takes long, and no nargout would correct it
  end
  for output_count = 2:MAX_OUTPUT_COUNT
    if collected_count
      % Most handles have no further output, which one call shows.
      probes = probes(has_result, :);
      if ~accepts_output_count(handle, probes(1, :), probe_arguments, output_count)
        return
      end
    end
    [has_result, outputs] = call_handle(handle, probes, probe_arguments, output_count);
    if any(has_result)
      if ~collected_count
        calls(:, 2) = has_result;
        results = outputs(1, :);
        collected_count = 1;
      end
      for index = collected_count + 1:output_count
        keys = probes(has_result, 1) + (index - 1) * KEYS_PER_OUTPUT;
        calls = [calls; keys, ones(size(keys))];
        results = [results, outputs(index, has_result)];
      end
      collected_count = output_count;
    end
  end
end

function is_accepted = accepts_output_count(handle, probe, probe_arguments, output_count)
  % Return whether HANDLE gives OUTPUT_COUNT outputs on PROBE. With no argument, clear the cache.
  % A library function such as polyval rejects a count with print_usage, which takes about 0.2 s.
  % That rejection is cached by the handle's text, unless a captured handle may be its source.
  persistent rejected_keys = {};
  if nargin == 0
    rejected_keys = {};
    return
  end
  key = sprintf('%d %d %s', probe(2), output_count, func2str(handle));
  if any(strcmp(key, rejected_keys))
    is_accepted = false;
    return
  end
  [is_accepted, results] = call_handle(handle, probe, probe_arguments, output_count);
  if ~is_accepted && startsWith(results{1}, 'Invalid call to') && ~captures_handle(handle)
    rejected_keys{end + 1} = key;
  end
end

function has_handle = captures_handle(handle)
  details = functions(handle);
  has_handle = isfield(details, 'workspace') && ~isempty(details.workspace) ...
               && any(structfun(@is_function_handle, details.workspace{1}));
end

function [has_result, results] = call_handle(handle, probes, probe_arguments, output_count)
  % Return a column of OUTPUT_COUNT outputs of HANDLE for each row of PROBES. After an error, the
  % first item of the column is its message.
  MAX_MESSAGE_CHARACTERS = 500;
  SLOW_ERROR_IDS = {'Octave:index-out-of-bounds', 'Octave:bad-index', 'Octave:invalid-fun-call'};
  has_result = false(rows(probes), 1);
  results = cell(output_count, rows(probes));
  failed_group = -1;
  missing_function_hook('', 'local');  % its hint takes up to 0.1 s for each undefined name
  for index = 1:rows(probes)
    probe = probes(index, :);
    if probe(3) == failed_group
      results{1, index} = results{1, index - 1};
      continue
    end
    try
      outputs = cell(output_count, 1);
      if output_count == 1
        output = handle(probe_arguments{probe(4:3 + probe(2))});  % raises if it returns nothing
        outputs = {output};
      else
        [outputs{:}] = handle(probe_arguments{probe(4:3 + probe(2))});
      end
      results(:, index) = outputs;
      has_result(index) = true;
    catch failure
      results{1, index} = failure.message(1:min(end, MAX_MESSAGE_CHARACTERS));
      % These errors take Octave milliseconds or more, and the rest of the group would repeat them.
      if any(strcmp(failure.identifier, SLOW_ERROR_IDS))
        failed_group = probe(3);
      end
    end
  end
end
