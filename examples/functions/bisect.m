function result = bisect(f, a, b, steps)
  % BISECT  Halve the interval [a, b] around a root of f.
  if nargin < 4
    steps = 10;
  end
  result.history = {};
  for k = 1:steps
    middle = (a + b) / 2;
    if f(a) * f(middle) <= 0
      b = middle;
    else
      a = middle;
    end
    result.history{k} = [a; b];
  end
  result.root = (a + b) / 2;
end
