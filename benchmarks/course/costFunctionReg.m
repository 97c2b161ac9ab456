function [J, grad] = costFunctionReg(theta, X, y, lambda)
[J, grad] = costFunction(theta, X, y);
weights = theta(2:end);
J += lambda / (2 * rows(X)) * sum(weights .^ 2);
grad(2:end) += lambda / rows(X) * weights;
end
