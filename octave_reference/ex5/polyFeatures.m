function X_poly = polyFeatures(X, p)
  % The powers X, X^2, ..., X^p of one feature (ex5). X: m x 1; X_poly: m x p.
  X_poly = X(:) .^ (1:p);
end
