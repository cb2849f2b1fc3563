function [centroids, idx] = runkMeans(X, initial_centroids, max_iters, plot_progress)
  % K-means (ex7): assign the examples, then move the centroids, max_iters times.
  % X: m x n; initial_centroids, centroids: K x n; idx: m x 1, the assignment before the last
  % move. plot_progress is optional and ignored: the reference draws nothing.
  centroids = initial_centroids;
  idx = zeros(rows(X), 1);
  for iter = 1:max_iters
    idx = findClosestCentroids(X, centroids);
    means = computeCentroids(X, idx, rows(centroids));
    occupied = ~isnan(means(:, 1));  % an empty cluster stays where it is
    centroids(occupied, :) = means(occupied, :);
  end
end
