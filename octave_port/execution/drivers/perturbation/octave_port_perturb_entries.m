function result = octave_port_perturb_entries(model, operation, varargin)
  % OCTAVE_PORT_PERTURB_ENTRIES  Call an elementwise OPERATION with random errors in and out.
  %   MODEL is 1 for algebraic, 2 for power, 3 for transcendental, 4 for exponential and 5 for
  %   series. syntax/instrumentation/inexact_functions.py describes them.
  global octave_port_amplitude octave_port_work octave_port_is_snapping
  original = result = operation(varargin{:});
  first = varargin{1};
  last = varargin{end};
  if (octave_port_work += 2) > 5000 && rem(octave_port_work, 17) || ~octave_port_amplitude ...
      || ~isfloat(result) || issparse(result) || ~(isscalar(first) || size_equal(first, result))
    return
  end
  if octave_port_work < 0 && numel(result) > 1000 && model < 5  % only in the sampled form
    [result, is_done] = octave_port_perturb_large(result);
    if is_done
      return
    end
  end
  is_exact = octave_port_is_short(result);
  if ~is_exact
    % No entry is short, so the operands do not matter.
  elseif model > 2
    is_exact = is_exact & (first == 0 | first == 1 | first == -1);
    octave_port_mark_saturation(abs(result) == 1 & ~is_exact & isfinite(first));
  else
    is_exact = is_exact & octave_port_is_short(first) & octave_port_is_short(last);
  end
  has_limited_range = model == 2 || model == 4;
  if is_exact && (result ~= 0 || ~has_limited_range)
    return
  end
  % A power multiplies the error of its base by little, but sin(pi) is all error.
  if model ~= 2 && isfloat(first)
    is_rounded = first ~= fix(first) | abs(first) > 2^53;
    varargin{1} = octave_port_add_noise(first, first .* is_rounded);
    result = operation(varargin{:});
  end
  if has_limited_range && ~(result - result == 0 && result ~= 0)
    is_regular = first ~= 0 & isfinite(first) & isfinite(last);
    result = octave_port_clamp_range(result, is_regular, is_regular);
    is_exact = is_exact & ~(is_regular & original == 0);
  end
  % A truncated series is accurate to about 1e-11.
  gain = 1 + 511 * (model == 5 && isa(result, 'double'));
  result = octave_port_add_noise(result, gain * result);
  result(is_exact) = original(is_exact);
  if octave_port_is_snapping
    result = octave_port_snap_result(original, result);
  end
end
