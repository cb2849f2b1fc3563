function [X_norm, mu, sigma] = featureNormalize(X)
  % Standardise each column: (X - mu) ./ sigma, where sigma divides by m - 1 (ex1, ex5, ex7).
  % X, X_norm: m x n; mu, sigma: 1 x n. A constant column has sigma = 1 and becomes 0.
  mu = mean(X, 1);
  sigma = std(X, 0, 1);
  constant = max(X, [], 1) == min(X, [], 1);
  mu(constant) = X(1, constant);  % the mean of equal numbers can be off by a rounding error
  sigma(constant) = 1;
  X_norm = (X - mu) ./ sigma;
end
