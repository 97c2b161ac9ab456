function result = octave_port_perturb_operator(kind, operator, left, right)
  % OCTAVE_PORT_PERTURB_OPERATOR  Apply OPERATOR, and add a random error to each inexact entry.
  %   KIND is 1 for + and -, 2 for .*, 3 for ./, 4 for *, 5 for / and 6 for ^.
  global octave_port_amplitude octave_port_work octave_port_is_snapping
  if kind > 3
    if isscalar(right) && (kind < 6 || isscalar(left)) || (kind == 4 && isscalar(left))
      if kind == 6
        result = octave_port_perturb_entries(2, operator, left, right);
        return
      end
      kind -= 2;
    elseif kind == 4 || (kind == 6 && isscalar(right) && right >= 0 && right == fix(right))
      result = octave_port_perturb_reduction(0, operator, left, right);
      return
    else
      result = octave_port_perturb_normwise('normwise', operator, left, right);
      return
    end
  end
  result = operator(left, right);
  % A run of thousands of operations is measured on a sample of them.
  if ++octave_port_work > 5000 && rem(octave_port_work, 17) || ~octave_port_amplitude ...
      || ~isfloat(result)
    return
  end
  if octave_port_work < 0  % only in the sampled form
    global octave_port_keeps_integers
    if numel(result) > 1000
      [result, is_done] = octave_port_perturb_large(result);
      if is_done
        return
      end
    elseif octave_port_keeps_integers && kind > 1 && isscalar(result) ...
        && abs(result - round(result)) < 1e-11 * abs(result) && abs(result) < 1e9
      result = round(result);  % it may be a size or an index, as T / dt is
      return
    end
  end
  if issparse(result) || issparse(left) || issparse(right)
    if issparse(result) && ~all(octave_port_is_short(nonzeros(result)))
      result = octave_port_add_noise(result, 0);
    end
    return
  end
  is_exact = octave_port_is_short(result);
  if ~is_exact
    % No entry is short, so the operands do not matter.
  elseif result == fix(result) && left == fix(left) && right == fix(right) && is_exact ...
      && abs(left) < 2^53
    return
  else
    is_short = is_exact;
    is_exact = is_short & octave_port_is_short(left) & octave_port_is_short(right);
    if kind == 1 && nnz(is_short ~= is_exact)
      % In 1 + 1e-20, an operand is lost entirely.
      is_absorbed = result == left | abs(result) == abs(right);
      octave_port_mark_saturation(is_absorbed & is_short & ~is_exact);
    end
  end
  if kind == 3
    % Every language gives the nearest double to a quotient of integers.
    is_exact = is_exact | (left == fix(left) & right == fix(right) & abs(left) < 2^53);
  end
  if is_exact
    return
  end
  if ~(result - result == 0 && result ~= 0)
    is_regular = isfinite(left) & isfinite(right) & left ~= 0 & right ~= 0;
    result = octave_port_clamp_range(result, is_regular, is_regular & kind > 1);
  end
  scale = result .* ~is_exact;
  if kind == 1
    % The operands may have errors of their own, as a constant such as 0.1 has.
    scale = max(abs(scale), abs(left) .* (scale ~= 0));
  end
  if octave_port_is_snapping
    result = octave_port_snap_result(result, octave_port_add_noise(result, scale));
  else
    result = octave_port_add_noise(result, scale);
  end
end
