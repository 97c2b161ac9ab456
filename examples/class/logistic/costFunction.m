function [J, grad] = costFunction(theta, X, y)
  p = sigmoid(X * theta);
  J = -mean(y .* log(p) + (1 - y) .* log(1 - p));
  grad = X' * (p - y) / numel(y);
end
