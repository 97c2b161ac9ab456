1;

function J = computeCost(X, y, theta)
  % Half the mean squared error.
  errors = X * theta - y;
  J = (errors' * errors) / (2 * length(y));
end

function J = computeCostMulti(X, y, theta)
  % Half the mean squared error.
  errors = X * theta - y;
  J = (errors' * errors) / (2 * length(y));
end

function [theta, J_history] = gradientDescent(X, y, theta, alpha, num_iters)
  m = length(y);
  J_history = zeros(num_iters, 1);
  for step = 1:num_iters
    theta = theta - (alpha / m) * X' * (X * theta - y);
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
  model = fitlm(X(:, 2:end), y);
  theta = model.Coefficients.Estimate;
end
