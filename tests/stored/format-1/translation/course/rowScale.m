function [Y, scale] = rowScale(X)
  % Divide each row by its clamped norm.
  scale = clampBelow(sqrt(sum(X .^ 2, 2)), 1);
  Y = X ./ scale;
end
