function result = octave_port_perturb_reduction(may_underflow, operation, varargin)
  % OCTAVE_PORT_PERTURB_REDUCTION  Call OPERATION with a random error in each entry that it reads.
  %   That models the rounding of each term of a sum or a product.
  global octave_port_amplitude octave_port_work octave_port_is_snapping
  if octave_port_work < 0 && numel(varargin{1}) > 64  % only in the sampled form
    global octave_port_sampling
    octave_port_sampling.terms = max([octave_port_sampling.terms, size(varargin{1})]);
    if octave_port_is_large(varargin{1})
      octave_port_work += 3;
      result = octave_port_reduce_large(operation, varargin);
      return
    end
  end
  original = result = operation(varargin{:});
  if (octave_port_work += 3) > 5000 && rem(octave_port_work, 17) || ~octave_port_amplitude ...
      || ~isfloat(result)
    return
  end
  is_sparse = issparse(result);
  is_exact = find_short_entries(result, is_sparse);
  is_float = cellfun('isclass', varargin, 'double') | cellfun('isclass', varargin, 'single');
  indices = (1:nargin - 2)(is_float);
  for index = indices
    if ~is_exact
      break
    end
    value = varargin{index};
    is_exact &= find_short_entries(value, issparse(value)) || isempty(value);
  end
  if is_exact && (result ~= 0 || ~may_underflow)
    return
  end
  for index = indices
    value = varargin{index};
    % An integer scalar is a dimension or an order.
    if ~isscalar(value) || value ~= fix(value)
      if issparse(value)
        varargin{index} = octave_port_add_noise(value, 0);
      else
        varargin{index} = octave_port_add_noise(value, value);
      end
    end
  end
  result = operation(varargin{:});
  if ~size_equal(result, original) || isempty(result)
    return
  end
  % Those errors average out over many terms, but a running sum rounds once for each of them, and
  % may do so in one direction.
  if (term_count = length(varargin{1})) > 64 && ~is_sparse
    result = octave_port_add_noise(result, term_count / 256 * result);
  end
  if ~isvector(result)
    result = octave_port_restore_symmetry(result, original);
  end
  if is_sparse
    return
  end
  if ~(result - result == 0 && (result ~= 0 || ~may_underflow)) && is_float(1)
    first = varargin{1};
    last = varargin{indices(end)};
    is_regular = ~nnz(first - first) && ~nnz(last - last);
    may_underflow = may_underflow && is_regular && first ~= 0;
    result = octave_port_clamp_range(result, is_regular, may_underflow);
    is_exact = is_exact & ~(may_underflow & original == 0);
  end
  if octave_port_is_snapping
    result = octave_port_snap_result(original, result);
  elseif any(is_exact(:))
    result = merge(is_exact, original, result);
  end
end

function is_short = find_short_entries(values, is_sparse)
  % Return whether each entry is short, or for a sparse matrix whether all are.
  if is_sparse
    is_short = all(octave_port_is_short(nonzeros(values)));
  else
    is_short = octave_port_is_short(values);
  end
end
