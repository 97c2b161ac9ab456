function J = computeCostMulti(X, y, theta)
  % COMPUTECOSTMULTI  Cost of a linear model with any number of features.
  %   J = computeCostMulti(X, y, theta) is half the mean squared error of the
  %   predictions X * theta. X is m x n, y is m x 1 and theta is n x 1.

  m = length(y);
  J = sum((X * theta - y) .^ 2) / (2 * m);
end
