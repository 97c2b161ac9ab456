function likeness = gaussianKernel(x1, x2, sigma)
gap = x1(:) - x2(:);
likeness = exp(-(gap' * gap) / (2 * sigma ^ 2));
end
