function [J, grad] = linearRegCostFunction(X, y, theta, lambda)
  % Regularised least squares (ex5): (|X theta - y|^2 + lambda |theta(2:end)|^2) / 2m.
  % X: m x (n+1), ones first; y: m x 1; theta, grad: (n+1) x 1.
  m = rows(X);
  err = X * theta(:) - y(:);
  w = theta(:);
  w(1) = 0;  % the intercept only shifts the fit, so it has no penalty
  J = (err' * err + lambda * (w' * w)) / (2 * m);
  grad = (X' * err + lambda * w) / m;
end
