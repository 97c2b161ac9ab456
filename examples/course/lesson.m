% Fit a boundary to six points and draw it.

X = [ones(6, 1), [1 1; 2 1; 1 2; 3 3; 4 2; 3 4]];
y = [0; 0; 0; 1; 1; 1];
theta = zeros(3, 1);
for step = 1:500
  [J, grad] = costFunctionReg(theta, X, y, 0.1);
  theta -= 0.5 * grad;
end
plotBoundary(theta, X, y);
