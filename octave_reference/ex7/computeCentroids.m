function centroids = computeCentroids(X, idx, K)
  % The mean of each cluster; a row of NaN for an empty one (ex7).
  % X: m x n; idx: m x 1, from 1; centroids: K x n.
  centroids = zeros(K, columns(X));
  for k = 1:K
    members = X(idx == k, :);
    centroids(k, :) = sum(members, 1) / rows(members);
  end
end
