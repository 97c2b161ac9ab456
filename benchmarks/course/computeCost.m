function J = computeCost(X, y, theta)
J = sum((X * theta - y) .^ 2) / (2 * length(y));
end
