function Z = projectData(X, U, K)
  % The coordinates X U(:, 1:K) along the first K components (ex7). X: m x n; Z: m x K.
  Z = X * U(:, 1:K);
end
