function centroids = kMeansInitCentroids(X, K)
  % The first K examples of a random permutation (ex7). X: m x n; centroids: K x n.
  order = randperm(rows(X));
  centroids = X(order(1:K), :);
end
