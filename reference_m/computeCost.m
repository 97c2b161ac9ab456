function J = computeCost(X, y, theta)
  % COMPUTECOST  Cost of a linear model, under its one-variable name.
  %   J = computeCost(X, y, theta) is half the mean squared error of the
  %   predictions X * theta. X is m x n, y is m x 1 and theta is n x 1.

  m = length(y);
  J = sum((X * theta - y) .^ 2) / (2 * m);
end
