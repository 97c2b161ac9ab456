function [theta, J_history] = gradientDescentMulti(X, y, theta, alpha, num_iters)
  % GRADIENTDESCENTMULTI  Fit a linear model by batch gradient descent.
  %   Takes num_iters steps from theta at the learning rate alpha.
  %   J_history(k) is the cost after step k.

  m = length(y);
  J_history = zeros(num_iters, 1);
  for iter = 1:num_iters
    theta = theta - alpha / m * X' * (X * theta - y);
    J_history(iter) = computeCostMulti(X, y, theta);
  end
end
