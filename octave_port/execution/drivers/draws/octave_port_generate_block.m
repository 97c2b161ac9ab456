function [values, start] = octave_port_generate_block(seed, stream_index, is_normal, position)
  % OCTAVE_PORT_GENERATE_BLOCK  Return the block of a stream that holds POSITION, counted from 0.
  %   START is the position of its first value. blocks.py computes the same bits, and explains them.
  MIN_BLOCK_SIZE = 256;
  MAX_BLOCK_SIZE = 65536;
  [~, exponent] = log2(position);
  count = min(max(2 ^ (exponent - 1), MIN_BLOCK_SIZE), MAX_BLOCK_SIZE);
  start = position - mod(position, count);
  builtin('rand', 'state', [seed, stream_index, start / MIN_BLOCK_SIZE]);
  if ~is_normal
    values = builtin('rand', count, 1);
    return
  end
  points = 2 * builtin('rand', 2, 0.75 * count + 64) - 1;
  squares = points .* points;
  norms = squares(1, :) + squares(2, :);
  accepted = find(norms < 1, count / 2);
  norms = norms(accepted);
  values = (points(:, accepted) .* sqrt(-2 * compute_logarithm(norms) ./ norms))(:);
end

function result = compute_logarithm(values)
  [fractions, exponents] = log2(values);
  is_small = fractions < 0.75;
  fractions += fractions .* is_small;
  ratios = (fractions - 1) ./ (fractions + 1);
  squares = ratios .* ratios;
  series = 0;
  for denominator = 17:-2:1
    series = series .* squares + 2 / denominator;
  end
  result = (exponents - is_small) * 0.6931471805599453 + ratios .* series;
end
