function [U, S] = pca(X)
  % Principal components (ex7): the singular value decomposition U S U' of X' X / m.
  % X: m x n, already centred; U: n x n, a component in each column; S: n x n, diagonal.
  svd_driver('gesdd', 'local');  % divide and conquer: much faster than the default for large n
  [U, S] = svd(X' * X / rows(X));
  S = full(S);
  % LAPACK's signs are arbitrary: make the first entry above 1e-10 in size negative.
  [~, first] = max(abs(U) > 1e-10, [], 1);
  U = -U .* sign(U(sub2ind(size(U), first, 1:columns(U))));
end
