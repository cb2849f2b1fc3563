function out = mapFeature(X1, X2)
  % The monomials X1^(d-k) X2^k for d = 0..6 and, within each d, k = 0..d (ex2).
  % X1, X2: m x 1; out: m x 28, ones first.
  [k, d] = find(triu(ones(7)));  % counts from 1, with k <= d and d slowest
  out = X1(:) .^ (d' - k') .* X2(:) .^ (k' - 1);
end
