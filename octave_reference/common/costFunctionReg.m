function [J, grad] = costFunctionReg(theta, X, y, lambda)
  % Regularised logistic cost (ex2, ex3): mean cross-entropy + lambda |theta(2:end)|^2 / 2m.
  % X: m x (n+1), ones first; y: m x 1, 0 or 1; theta, grad: (n+1) x 1.
  m = rows(X);
  z = X * theta(:);
  w = theta(:);
  w(1) = 0;  % the intercept only shifts the boundary, so it has no penalty
  J = (crossEntropy(z, y) + lambda * (w' * w) / 2) / m;
  grad = (X' * (sigmoid(z) - y(:)) + lambda * w) / m;
end
