function idx = findClosestCentroids(X, centroids)
  % For each example, the k with the least |x - centroids(k, :)|^2; the lowest on a tie (ex7).
  % X: m x n; centroids: K x n; idx: m x 1, from 1.
  distances = zeros(rows(X), rows(centroids));
  for k = 1:rows(centroids)
    distances(:, k) = sumsq(X - centroids(k, :), 2);
  end
  [~, idx] = min(distances, [], 2);  % min skips NaN, the centroid of an empty cluster
end
