function idx = findClosestCentroids(X, centroids)
distances = zeros(rows(X), rows(centroids));
for k = 1:rows(centroids)
  distances(:, k) = sum((X - centroids(k, :)) .^ 2, 2);
end
[~, idx] = min(distances, [], 2);
end
