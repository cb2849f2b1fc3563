function [J, grad] = costFunction(theta, X, y)
  % Logistic cost (ex2): the mean cross-entropy of g(X theta), and its gradient.
  % X: m x (n+1), ones first; y: m x 1, 0 or 1; theta, grad: (n+1) x 1.
  [J, grad] = costFunctionReg(theta, X, y, 0);
end
