function idx = findClosestCentroids(X, centroids)
% For each row of X, the number of the nearest row of centroids.

idx = zeros(rows(X), 1);
for i = 1:rows(X)
  gaps = centroids - X(i, :);
  [~, idx(i)] = min(sum(gaps .^ 2, 2));
end
end
