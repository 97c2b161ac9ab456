function theta = normalEqn(X, y)
  % NORMALEQN  Least-squares theta in closed form, by the normal equation.
  %   X is m x n with independent columns, and y is m x 1.

  theta = inv(X' * X) * X' * y;
end
