function words = octave_port_encode(values)
  % OCTAVE_PORT_ENCODE  Return the cell array VALUES as a column of doubles.
  %   wire_format.py describes the layout. No handle or method of a value is called. An object,
  %   or a value past the limits of model.py, is encoded as its class name alone.
  MAX_VALUES = 2^22;
  level = values(:)';
  root_count = numel(level);
  if root_count > MAX_VALUES
    error('octave_port:encode', 'there are %d values; the limit is %d', root_count, MAX_VALUES);
  end
  nodes = labels = {};
  headers = zeros(6, 0);
  while ~isempty(level)
    remaining_count = MAX_VALUES - numel(nodes) - numel(level);
    [level_headers, level_labels, children] = ...
      octave_port_describe_level(level, numel(labels), remaining_count);
    % The level with fewer dimensions has its sizes padded with 1.
    headers(end + 1:rows(level_headers), :) = 1;
    level_headers(end + 1:rows(headers), :) = 1;
    headers = [headers, level_headers];
    nodes = [nodes, level];
    labels{end + 1} = level_labels;
    level = children;
  end

  CELL = 15;
  kinds = headers(1, :);
  sections = cell(CELL, 1);
  for kind = find(any(kinds' == 0:min(max([kinds, 0]), CELL - 1), 1)) - 1
    is_selected = kinds == kind;
    sections{kind + 1} = ...
      octave_port_encode_arrays(nodes(is_selected), kind, headers(5:end, is_selected));
  end
  preamble = [root_count; numel(nodes); rows(headers) - 4];
  words = vertcat(preamble, headers(:), sections{:}, labels{:});
end

function [headers, label_words, children] = ...
    octave_port_describe_level(level, depth, remaining_count)
  % Return a header column for each value in LEVEL, the bytes of their labels, and their children,
  % of which there are at most REMAINING_COUNT.
  MAX_DIMENSIONS = 32; MAX_DEPTH = 32; MAX_ELEMENTS = 2^28; MAX_VALUES = 2^22;
  MAX_SPARSE_DIMENSION = 2^26;
  CELL = 15; STRUCT = 16; SPARSE = 17; HANDLE = 18; OPAQUE = 19;

  kinds = octave_port_get_kinds(level);
  dimension_counts = cellfun('ndims', level);
  kinds(dimension_counts > MAX_DIMENSIONS) = OPAQUE;
  sizes = ones(max([2, dimension_counts(kinds < HANDLE)]), numel(level));
  for dimension = 1:rows(sizes)
    sizes(dimension, :) = cellfun('size', level, dimension);
  end
  extents = prod(max(sizes, 1), 1);
  kinds((kinds < CELL & extents > MAX_ELEMENTS)
        | ((kinds == CELL | kinds == STRUCT) & extents > MAX_VALUES)
        | (kinds == SPARSE & max(sizes, [], 1) > MAX_SPARSE_DIMENSION)
        | (kinds >= CELL & depth >= MAX_DEPTH)) = OPAQUE;

  child_counts = label_lengths = zeros(size(kinds));
  indices = find(kinds >= CELL);
  labels = children = cell(1, numel(indices));
  for position = 1:numel(indices)
    index = indices(position);
    value = level{index};
    label = '';
    items = {};
    if kinds(index) == CELL
      items = value(:)';
    elseif kinds(index) == STRUCT
      items = octave_port_list_fields(value);
    elseif kinds(index) == SPARSE
      [row_indices, column_indices, data] = find(value);
      if iscomplex(value)
        data = complex(data);
      elseif islogical(value)
        data = logical(data);
      end
      items = {int64(row_indices - 1), int64(column_indices - 1), data};
    elseif kinds(index) == HANDLE
      [label, items] = octave_port_describe_handle(value);
    end
    if kinds(index) == OPAQUE || numel(items) > remaining_count
      kinds(index) = OPAQUE;
      label = class(value);
      items = {};
    end
    remaining_count -= numel(items);
    child_counts(index) = numel(items);
    label_lengths(index) = numel(label);
    children{position} = items;
    labels{position} = label;
  end
  children = [{}, children{:}];
  label_words = double(uint8([labels{:}]))(:);
  dimension_counts(kinds >= HANDLE) = 0;
  sizes(:, kinds >= HANDLE) = 1;
  headers = [kinds; child_counts; label_lengths; dimension_counts; sizes];
end

function kinds = octave_port_get_kinds(values)
  % Return the kind of each of VALUES, with one pass for each class until none is left.
  SPARSE = 17; OPAQUE = 19;
  CLASSES = {'double', 'logical', 'char', 'cell', 'struct', 'single', 'int8', 'uint8', 'int16', ...
             'uint16', 'int32', 'uint32', 'int64', 'uint64', 'function_handle'};
  CLASS_KINDS = [0, 4, 13, 15, 16, 2, 5:12, 18];
  kinds = OPAQUE(ones(size(values)));
  indices = 1:numel(values);
  remaining = values;
  for position = 1:numel(CLASSES)
    is_match = cellfun('isclass', remaining, CLASSES{position});
    kinds(indices(is_match)) = CLASS_KINDS(position);
    indices = indices(~is_match);
    if isempty(indices)
      break
    end
    remaining = values(indices);
  end
  may_be_sparse = kinds == 0 | kinds == 4;
  kinds += (kinds == 0 | kinds == 2) & ~cellfun('isreal', values);
  kinds(find(may_be_sparse)(cellfun(@issparse, values(may_be_sparse)))) = SPARSE;
end

function items = octave_port_list_fields(value)
  % Return the field names of the struct array VALUE, then all fields of each element, as a row.
  items = [fieldnames(value)(:)', struct2cell(value)(:)'];
end

function [text, items] = octave_port_describe_handle(handle)
  % Return the text of HANDLE, which starts with @, and its captured variables as for a struct.
  text = func2str(handle);
  items = {};
  if text(1) ~= '@'
    text = ['@' text];
  end
  details = functions(handle);
  % The workspace of a nested function is that of its parent, which may hold the handle itself.
  if strcmp(details.type, 'anonymous') && ~isempty(details.workspace)
    items = octave_port_list_fields(details.workspace{1});
  end
end

function words = octave_port_encode_arrays(arrays, kind, sizes)
  % Return the elements of ARRAYS, which all have this KIND, as one column of doubles.
  if kind == 1 || kind == 3
    % Reshaping or concatenating a complex array drops an imaginary part of -0.
    real_parts = octave_port_join_arrays(cellfun(@real, arrays, 'UniformOutput', false), sizes);
    imaginary_parts = ...
      octave_port_join_arrays(cellfun(@imag, arrays, 'UniformOutput', false), sizes);
    elements = [real_parts, imaginary_parts].'(:);
  elseif kind == 13
    elements = octave_port_join_arrays(cellfun(@uint8, arrays, 'UniformOutput', false), sizes);
  else
    elements = octave_port_join_arrays(arrays, sizes);
  end
  if any(kind == [2, 3, 11, 12])
    elements = typecast(elements, 'uint32');
  end
  words = double(elements(:));
end

function elements = octave_port_join_arrays(arrays, sizes)
  % Return the column-major elements of ARRAYS as one full column, in order of row count.
  MIN_RUN_LENGTH = 16;  % one pass of the loop costs as much as reshaping this many arrays
  [row_counts, order] = sort(sizes(1, :));
  arrays = arrays(order);
  is_retained = true(size(order));
  % A run of matrices with one row count is replaced by a single wide matrix.
  bounds = find([1, diff(row_counts), 1]);
  for run_index = find(diff(bounds) >= MIN_RUN_LENGTH)
    indices = bounds(run_index):bounds(run_index + 1) - 1;
    if all(sizes(3:end, order(indices))(:) == 1)
      arrays{indices(1)} = horzcat(arrays{indices});
      is_retained(indices(2:end)) = false;
    end
  end
  vectors = cellfun(@vec, arrays(is_retained), 'UniformOutput', false);
  elements = full(vertcat(vectors{:}));
end
