function values = octave_port_decode(words, evaluate_code)
  % OCTAVE_PORT_DECODE  Return the values in WORDS, a column of doubles, as a row cell array.
  %   wire_format.py describes the layout. WORDS must be trusted, because the text of a function
  %   handle is evaluated. An opaque value cannot be built, and is an error.
  %   EVALUATE_CODE replaces octave_port_evaluate_code, to build handles in another scope.
  if nargin < 2
    evaluate_code = @octave_port_evaluate_code;
  end
  INT64 = 11; CELL = 15; STRUCT = 16; SPARSE = 17; HANDLE = 18;
  root_count = words(1);
  node_count = words(2);
  offset = 3 + (4 + words(3)) * node_count;
  headers = reshape(words(4:offset), 4 + words(3), node_count);
  kinds = headers(1, :);
  sizes = headers(5:end, :);

  values = cell(1, node_count);
  for kind = find(any(kinds' == 0:min(max([kinds, 0]), CELL - 1), 1)) - 1
    is_selected = kinds == kind;
    [values(is_selected), offset] = ...
      octave_port_decode_arrays(words, offset, kind, sizes(:, is_selected));
  end
  % A 0-d int64 array is a Python `int` that has been decoded before.
  is_python_int = kinds == INT64 & headers(4, :) == 0;
  values(is_python_int) = num2cell(double([values{is_python_int}]));

  child_ends = root_count + cumsum(headers(2, :));
  label_ends = offset + cumsum(headers(3, :));
  % In reverse, so that each container finds its children already built.
  for index = find(kinds >= CELL)(end:-1:1)
    children = values(child_ends(index) - headers(2, index) + 1:child_ends(index));
    shape = sizes(:, index)';
    if kinds(index) == CELL
      values{index} = reshape(children, shape);
    elseif kinds(index) == STRUCT
      values{index} = octave_port_build_struct(children, shape);
    elseif kinds(index) == SPARSE
      values{index} = octave_port_build_sparse(children{:}, shape);
    else
      label = char(words(label_ends(index) - headers(3, index) + 1:label_ends(index))');
      if kinds(index) ~= HANDLE
        error('octave_port:decode', 'a value of class %s cannot be built in Octave', label);
      end
      values{index} = octave_port_build_handle(label, children, evaluate_code);
    end
  end
  values = values(1:root_count);
end

function [arrays, offset] = octave_port_decode_arrays(words, offset, kind, sizes)
  % Return an array of this KIND for each column of SIZES, from the WORDS that follow OFFSET, and
  % the offset of the next section.
  CLASSES = {'double', 'double', 'single', 'single', 'logical', 'int8', 'uint8', 'int16', ...
             'uint16', 'int32', 'uint32', 'int64', 'uint64', 'char', 'int64'};
  PYTHON_INT = 14;
  word_count = sum(prod(sizes, 1)) * (1 + any(kind == [1, 3, 11, 12, PYTHON_INT]));
  elements = words(offset + 1:offset + word_count)(:);
  offset += word_count;
  if any(kind == [2, 3, 11, 12, PYTHON_INT])
    elements = typecast(uint32(elements), CLASSES{kind + 1})(:);
  else
    elements = feval(CLASSES{kind + 1}, elements);
  end
  if kind == PYTHON_INT
    elements = double(elements);
  end
  if kind == 1 || kind == 3
    % The parts are joined last, because slicing or reshaping drops an imaginary part of zero.
    arrays = cellfun(@complex, octave_port_split_arrays(elements(1:2:end), sizes), ...
                     octave_port_split_arrays(elements(2:2:end), sizes), 'UniformOutput', false);
  else
    arrays = octave_port_split_arrays(elements, sizes);
  end
end

function arrays = octave_port_split_arrays(elements, sizes)
  % Return an array for each column of SIZES, from ELEMENTS, which are in order of row count.
  MIN_RUN_LENGTH = 16;  % one pass of the loop costs as much as reshaping this many arrays
  if all(sizes(:) == 1)
    arrays = num2cell(elements(:).');
    return
  end
  [row_counts, order] = sort(sizes(1, :));
  sizes = sizes(:, order);
  ends = cumsum(prod(sizes, 1));
  starts = [1, ends(1:end - 1) + 1];
  arrays = cell(size(order));
  is_pending = true(size(order));
  % A run of matrices with one row count is a single wide matrix, cut between its columns.
  bounds = find([1, diff(row_counts), 1]);
  for run_index = find(diff(bounds) >= MIN_RUN_LENGTH)
    indices = bounds(run_index):bounds(run_index + 1) - 1;
    if all(sizes(3:end, indices)(:) == 1)
      column_ends = cumsum(sizes(2, indices));
      matrix = reshape(elements(starts(indices(1)):ends(indices(end))), ...
                       row_counts(indices(1)), column_ends(end));
      arrays(indices) = cellslices(matrix, column_ends - sizes(2, indices) + 1, column_ends, 2);
      is_pending(indices) = false;
    end
  end
  if any(is_pending)
    vectors = cellslices(elements(:), starts(is_pending), ends(is_pending), 1);
    shapes = num2cell(sizes(:, is_pending), 1);
    arrays(is_pending) = cellfun(@reshape, vectors, shapes, 'UniformOutput', false);
  end
  arrays(order) = arrays;
end

function value = octave_port_build_struct(children, shape)
  % Return a struct array of SHAPE from CHILDREN: the field names, then all fields of each element.
  field_count = numel(children) / (1 + prod(shape));
  if field_count == 0
    value = rmfield(struct('placeholder', cell(shape)), 'placeholder');
    return
  end
  pairs = cell(2, field_count);
  pairs(1, :) = children(1:field_count);
  for index = 1:field_count
    pairs{2, index} = reshape(children(field_count + index:field_count:end), shape);
  end
  value = struct(pairs{:});
end

function value = octave_port_build_sparse(row_indices, column_indices, data, shape)
  % Return the sparse matrix of SHAPE with DATA at these indices, which count from 0.
  value = sparse(double(row_indices) + 1, double(column_indices) + 1, data, shape(1), shape(2));
  if iscomplex(data) && ~iscomplex(value)
    value = complex(value);
  end
end

function handle = octave_port_build_handle(text, children, evaluate_code)
  % Return the handle with this TEXT. CHILDREN has the names of its variables, then their values.
  count = numel(children) / 2;
  code = '';
  for index = 1:count
    code = [code sprintf('%s = octave_port_value{%d}; ', children{index}, count + index)];
  end
  handle = evaluate_code([code 'octave_port_value = ' text ';'], children);
end

function octave_port_value = octave_port_evaluate_code(octave_port_code, octave_port_value)
  % Every name in this scope is prefixed, since a handle captures any variable that it mentions.
  eval(octave_port_code);
end
