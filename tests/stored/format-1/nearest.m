function [y, far] = nearest(x, step)
  assert(step < 3);
  y = step * round(x / step);
  far = abs(y - x) > 0.25;
end
