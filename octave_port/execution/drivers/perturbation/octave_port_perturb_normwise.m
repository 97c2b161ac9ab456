function varargout = octave_port_perturb_normwise(model, operation, varargin)
  % OCTAVE_PORT_PERTURB_NORMWISE  Call OPERATION with errors relative to each array's largest entry.
  %   MODEL is 'normwise', 'rank', 'polynomial', 'matrix_series' or 'grid', as described in
  %   syntax/instrumentation/inexact_functions.py.
  global octave_port_amplitude octave_port_work
  octave_port_work += 6;
  if octave_port_work < 0  % only in the sampled form
    octave_port_count_factorization(varargin{1});
  end
  output_count = max(nargout, 1);
  [varargout{1:output_count}] = operation(varargin{:});
  if ~(octave_port_amplitude && isfloat(varargout{1}))
    return
  end
  originals = varargout;
  if ~strcmp(model, 'grid')
    for index = 1:numel(varargin)
      value = varargin{index};
      % An integer scalar after the first argument is a dimension or an order.
      if isfloat(value) && ~isempty(value) ...
          && (index == 1 || ~isscalar(value) || value ~= fix(value))
        varargin{index} = perturb_argument(model, value);
      end
    end
    try
      [varargout{1:output_count}] = operation(varargin{:});
    catch failure
      % In the sampled form, an error would end the measurement of everything that follows.
      if octave_port_work >= 0 || strcmp(func2str(operation), 'chol')
        rethrow(failure);
      end
    end
  end
  for index = 1:output_count
    result = varargout{index};
    if isfloat(result) && ~isempty(result) && size_equal(originals{index}, result)
      varargout{index} = perturb_result(model, originals{index}, result);
    end
  end
end

function magnitude = find_largest_finite(values)
  magnitudes = abs(values(values ~= 0));
  magnitude = full(max([0; magnitudes(magnitudes < Inf)(:)]));
end

function moved = perturb_argument(model, value)
  % A matrix of zeros is singular too, so it needs a scale.
  scale = max(find_largest_finite(value), sqrt(realmin(class(value))));
  moved = octave_port_add_noise(value, scale);
  if strcmp(model, 'polynomial')
    is_nonzero = value(:) ~= 0;
    moved(~cumsum(is_nonzero) | ~flipud(cumsum(flipud(is_nonzero)))) = 0;
  elseif strcmp(model, 'rank') && ismatrix(value) && ~issparse(value) && value - value == 0 ...
      && rank(value) < min(size(value))
    inverse = pinv(value);
    moved = value + (value * inverse) * (moved - value) * (inverse * value);
  end
end

function result = perturb_result(model, original, result)
  global octave_port_is_snapping
  if issparse(result)
    return
  end
  largest = find_largest_finite(result);
  if iscomplex(result) && abs(imag(result)) < 2^14 * eps(largest)
    result = real(result);  % noise broke the conjugate symmetry of a spectrum
  end
  switch model
    case 'grid'
      scale = largest * ~octave_port_is_short(result);
    case 'matrix_series'
      scale = largest * (1 + 511 * isa(result, 'double'));
    otherwise
      scale = result .* (result ~= fix(result));  % a permutation or a rank is exact
  end
  result = octave_port_add_noise(octave_port_restore_symmetry(result, original), scale);
  if octave_port_is_snapping
    result = octave_port_snap_result(original, result);
  end
end
