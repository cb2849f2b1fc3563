function [error_train, error_val] = fitErrors(X, y, Xval, yval, lambda)
  % Train on X, y with lambda, and return the unregularised cost on both sets (ex5).
  % X: m x (n+1) and Xval: mval x (n+1), ones first; y: m x 1; yval: mval x 1.
  theta = trainLinearReg(X, y, lambda);
  error_train = linearRegCostFunction(X, y, theta, 0);
  error_val = linearRegCostFunction(Xval, yval, theta, 0);
end
