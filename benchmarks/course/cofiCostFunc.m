function [J, grad] = cofiCostFunc(params, Y, R, num_users, num_movies, num_features, lambda)
X = reshape(params(1:num_movies * num_features), num_movies, num_features);
Theta = reshape(params(num_movies * num_features + 1:end), num_users, num_features);
misses = (X * Theta' - Y) .* R;
J = (sum(sum(misses .^ 2)) + lambda * sum(params .^ 2)) / 2;
X_grad = misses * Theta;
Theta_grad = misses' * X;
grad = [X_grad(:); Theta_grad(:)] + lambda * params;
end
