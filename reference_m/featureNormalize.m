function [X_norm, mu, sigma] = featureNormalize(X)
  % FEATURENORMALIZE  Scale each column to mean 0 and standard deviation 1.
  %   mu and sigma are the rows of column means and sample standard deviations
  %   (divided by m - 1). Keep them, to scale new examples the same way.

  m = size(X, 1);
  mu = mean(X);
  sigma = std(X);
  X_norm = (X - repmat(mu, m, 1)) ./ repmat(sigma, m, 1);
end
