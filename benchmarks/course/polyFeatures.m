function powers = polyFeatures(X, p)
powers = cumprod(repmat(X, 1, p), 2);
end
