function J = computeCost(X, y, theta)
  % Half the mean squared error.
  errors = X * theta - y;
  J = (errors' * errors) / (2 * length(y));
end
