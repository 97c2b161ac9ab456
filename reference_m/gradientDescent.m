function [theta, J_history] = gradientDescent(X, y, theta, alpha, num_iters)
  % GRADIENTDESCENT  Batch gradient descent, one entry of theta at a time.
  %   Takes num_iters steps from theta at the learning rate alpha. Every entry
  %   moves from the previous step's theta. J_history(k) is the cost after step k.

  m = length(y);
  J_history = zeros(num_iters, 1);
  for iter = 1:num_iters
    previous = theta;
    for j = 1:size(X, 2)
      theta(j) = theta(j) + alpha / m * ((y - X * previous)' * X(:, j));
    end
    J_history(iter) = computeCost(X, y, theta);
  end
end
