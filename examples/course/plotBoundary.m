function plotBoundary(theta, X, y)
% Draw the two classes and the line between them.

plot(X(y == 1, 2), X(y == 1, 3), '+', X(y == 0, 2), X(y == 0, 3), 'o');
hold on
ends = [min(X(:, 2)), max(X(:, 2))];
plot(ends, -(theta(1) + theta(2) * ends) / theta(3));
hold off
end
