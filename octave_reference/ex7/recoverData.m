function X_rec = recoverData(Z, U, K)
  % The points Z U(:, 1:K)' that the projections stand for (ex7). Z: m x K; X_rec: m x n.
  X_rec = Z * U(:, 1:K)';
end
