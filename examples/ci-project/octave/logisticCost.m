function [J, grad] = logisticCost(theta, X, y)
  % LOGISTICCOST  Mean cross-entropy of a logistic model, and its gradient.
  m = length(y);
  h = sigmoid(X * theta);
  J = -(y' * log(h) + (1 - y)' * log(1 - h)) / m;
  grad = X' * (h - y) / m;
end
