% LINEARREGRESSION  Fit a file's last column to its other columns, in two ways.
%   Reads ex1data1.txt from the working folder and estimates at the feature
%   means. Set data_file, or the row feat, first to change either.

if ~exist('data_file', 'var')
  data_file = 'ex1data1.txt';
end

data = load(data_file);
y = data(:, end);
m = length(y);
[X, mu, sigma] = featureNormalize(data(:, 1:end - 1));
X = [ones(m, 1), X];

%% Gradient descent
[theta, J_history] = gradientDescent(X, y, zeros(size(X, 2), 1), 0.1, 50);

figure;
plot(1:numel(J_history), J_history, 'LineWidth', 2);
xlabel('Number of iterations');
ylabel('Cost J');

fprintf('Theta from gradient descent:\n');
fprintf('  %f\n', theta);

%% The normal equation, on the same normalised features
theta_normal = normalEqn(X, y);

fprintf('Theta from the normal equation:\n');
fprintf('  %f\n', theta_normal);

%% An estimate under each theta
if exist('feat', 'var')
  example = feat;
else
  example = mu;
end
fprintf('Estimate at%s\n', sprintf(' %g', example));
fprintf('  by gradient descent: %f\n', estimate(example, theta, mu, sigma));
fprintf('  by the normal equation: %f\n', estimate(example, theta_normal, mu, sigma));
