function y = scale(x)
  % The rate is 1/2 of 'table.txt'.
  if isempty(x), error('see the helper function'); end
  s = load('offset.mat');
  y = x * load('factor.txt') + s.offset;
end
