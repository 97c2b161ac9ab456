% EX1_MULTI  Price a house by gradient descent, then by the normal equation.
%   Reads ex1data2.txt from the working folder: square feet, bedrooms, price.
%   To price another house, set house = [square_feet, bedrooms] first.

if ~exist('house', 'var')
  house = [1650, 3];
end
at_terminal = isunix() && system('test -t 0') == 0;

%% The data
data = load('ex1data2.txt');
X = data(:, 1:2);
y = data(:, 3);
m = length(y);

shown = min(10, m);
fprintf('First %d examples:\n', shown);
fprintf('  x = [%.0f %.0f], y = %.0f\n', data(1:shown, :)');

if at_terminal
  fprintf('Press Enter to go on.\n');
  pause;
end

%% Gradient descent, on normalised features
[X_norm, mu, sigma] = featureNormalize(X);
X_norm = [ones(m, 1), X_norm];
[theta, J_history] = gradientDescentMulti(X_norm, y, zeros(3, 1), 0.01, 8500);

figure;
plot(1:numel(J_history), J_history, 'LineWidth', 2);
xlabel('Number of iterations');
ylabel('Cost J');

fprintf('Theta from gradient descent:\n');
fprintf('  %f\n', theta);
price = estimate(house, theta, mu, sigma);
fprintf('Price of a %g sq-ft, %g-bedroom house by gradient descent: %f\n', house, price);

figure;
plot3(X(:, 1), X(:, 2), y, 'o');
hold on;
plot3(X(:, 1), X(:, 2), X_norm * theta, 'x');
xlabel('Square feet');
ylabel('Bedrooms');
zlabel('Price');
legend('Actual', 'Predicted');

if at_terminal
  fprintf('Press Enter to go on.\n');
  pause;
end

%% The normal equation, on raw features
data = csvread('ex1data2.txt');
X = [ones(m, 1), data(:, 1:2)];
y = data(:, 3);
theta = normalEqn(X, y);

fprintf('Theta from the normal equation:\n');
fprintf('  %f\n', theta);
price = [1, house] * theta;
fprintf('Price of a %g sq-ft, %g-bedroom house by the normal equation: %f\n', house, price);
