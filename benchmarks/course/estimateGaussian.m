function [mu, sigma2] = estimateGaussian(X)
mu = mean(X)';
sigma2 = var(X, 1)';
end
