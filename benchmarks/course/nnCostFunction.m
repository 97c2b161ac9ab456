function [J, grad] = nnCostFunction(weights, inputs, hidden, labels, X, y, lambda)
split = hidden * (inputs + 1);
W1 = reshape(weights(1:split), hidden, inputs + 1);
W2 = reshape(weights(split + 1:end), labels, hidden + 1);
m = rows(X);

A1 = [ones(m, 1), X];
Z2 = A1 * W1';
A2 = [ones(m, 1), sigmoid(Z2)];
H = sigmoid(A2 * W2');
Y = y == 1:labels;
penalty = sum(sum(W1(:, 2:end) .^ 2)) + sum(sum(W2(:, 2:end) .^ 2));
J = (lambda / 2 * penalty - sum(sum(Y .* log(H) + (1 - Y) .* log(1 - H)))) / m;

D3 = H - Y;
D2 = D3 * W2(:, 2:end) .* sigmoidGradient(Z2);
G1 = D2' * A1;
G2 = D3' * A2;
G1(:, 2:end) += lambda * W1(:, 2:end);
G2(:, 2:end) += lambda * W2(:, 2:end);
grad = [G1(:); G2(:)] / m;
end
