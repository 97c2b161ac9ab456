function [rounded, root, flags, count, half, label, info] = classify(x, k)
  if k == 3
    error('classify:unsupported', 'k = 3 is not supported');
  end
  rounded = round(x);
  root = x + 1i * k;
  flags = x > 0;
  count = int8(k);
  half = single(k / 2);
  label = 'text';
  info = struct('items', {{k, 'a'}}, 'matrix', sparse(2, 1, k, 2, 2));
end
