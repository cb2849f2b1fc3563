function J = computeCost(X, y, theta)
  % Least-squares cost |X theta - y|^2 / 2m (ex1).
  % X: m x (n+1), ones first; y: m x 1; theta: (n+1) x 1.
  err = X * theta(:) - y(:);
  J = (err' * err) / (2 * rows(X));
end
