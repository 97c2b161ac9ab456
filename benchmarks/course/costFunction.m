function [J, grad] = costFunction(theta, X, y)
h = sigmoid(X * theta);
J = -(y' * log(h) + (1 - y)' * log(1 - h)) / rows(X);
grad = X' * (h - y) / rows(X);
end
