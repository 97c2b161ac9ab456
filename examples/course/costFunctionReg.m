function [J, grad] = costFunctionReg(theta, X, y, lambda)
% Cost and gradient of logistic regression with a ridge penalty.

m = length(y);
h = sigmoid(X * theta);

shrunk = theta;
shrunk(1) = 0;  % the intercept goes unpunished

J = -mean(y .* log(h) + (1 - y) .* log(1 - h)) + lambda / (2 * m) * sum(shrunk .^ 2);
grad = (X' * (h - y) + lambda * shrunk) / m;
end
