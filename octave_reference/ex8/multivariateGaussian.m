function p = multivariateGaussian(X, mu, Sigma2)
  % The density exp(-(x - mu)' inv(Sigma2) (x - mu) / 2) / sqrt(det(2 pi Sigma2)) (ex8).
  % X: m x n; mu: n x 1; Sigma2: n x n, or its diagonal as a vector; p: m x 1.
  n = numel(mu);
  if isvector(Sigma2)
    Sigma2 = full(diag(Sigma2));
  end
  % Factor the correlations, so that a feature's units cannot make the matrix look singular.
  scale = sqrt(diag(Sigma2))';
  singular = ~all(diag(Sigma2) > 0);
  if ~singular
    correlation = Sigma2 ./ scale ./ scale';
    [R, singular] = chol(correlation);
  end
  if singular || rcond(correlation) < n * eps
    error('ngml:singular', ['multivariateGaussian: Sigma2 is singular or not positive ', ...
                            'definite; is a feature constant, or a combination of others?']);
  end
  Z = ((X - mu(:)') ./ scale) / R;
  log_det = 2 * sum(log(scale' .* diag(R)), 1);
  p = exp(-(sumsq(Z, 2) + n * log(2 * pi) + log_det) / 2);
end
