1;

function g = sigmoid(z)
  g = (1 + tanh(z / 2)) / 2;
end

function [J, grad] = costFunction(theta, X, y)
  h = sigmoid(X * theta);
  J = (-y' * log(h) - (1 - y)' * log(1 - h)) / length(y);
  grad = X' * (h - y);
end
