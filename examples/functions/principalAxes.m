function [V, largest] = principalAxes(C)
  % PRINCIPALAXES  The eigenvectors of a covariance matrix, and the index of its largest variance.
  [V, ~] = eig(C);
  [~, largest] = max(diag(C));
end
