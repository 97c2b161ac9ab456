function [X_norm, mu, sigma] = featureNormalize(X)
  % FEATURENORMALIZE  Scale each column to mean 0 and standard deviation 1.
  mu = mean(X);
  sigma = std(X);
  X_norm = (X - mu) ./ sigma;
end
