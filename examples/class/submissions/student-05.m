1;

function J = computeCost(X, y, theta)
  % Half the mean squared error.
  errors = X * theta - y;
  J = (errors' * errors) / (2 * length(y));
end

function J = computeCostMulti(X, y, theta)
  h = theta(1) + theta(2) * X(:, 2) + theta(3) * X(:, 3);
  J = sum((h - y) .^ 2) / (2 * length(y));
end

function [theta, J_history] = gradientDescent(X, y, theta, alpha, num_iters)
  m = length(y);
  J_history = zeros(num_iters, 1);
  for step = 1:num_iters
    theta(1) = theta(1) - alpha / m * sum(X * theta - y);
    theta(2) = theta(2) - alpha / m * sum((X * theta - y) .* X(:, 2));
    J_history(step) = computeCost(X, y, theta);
  end
end

function [theta, J_history] = gradientDescentMulti(X, y, theta, alpha, num_iters)
  m = length(y);
  J_history = zeros(num_iters, 1);
  for step = 1:num_iters
    theta = theta - (alpha / m) * X' * (X * theta - y);
    J_history(step) = computeCostMulti(X, y, theta);
  end
end

function [X_norm, mu, sigma] = featureNormalize(X)
  mu = mean(X, 1);
  sigma = std(X, 0, 1);
  X_norm = (X - mu) ./ sigma;
end

function theta = normalEqn(X, y)
  theta = zeros(size(X, 2), 1);
  % Your code goes here.
end
