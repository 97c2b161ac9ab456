function y = clampBelow(x, bound)
  y = max(x, bound);
end
