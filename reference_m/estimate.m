function value = estimate(feat, theta, mu, sigma)
  % ESTIMATE  Predict the label of one example from its raw features.
  %   feat is a row. theta was fitted, intercept first, on features that
  %   featureNormalize scaled with mu and sigma.

  value = [1, (feat - mu) ./ sigma] * theta;
end
