function [lambda_vec, error_train, error_val] = validationCurve(X, y, Xval, yval)
  % The unregularised training and validation cost of a fit with each of ten lambdas (ex5).
  % X: m x (n+1) and Xval, ones first; all outputs: 10 x 1.
  lambda_vec = [0; 0.001; 0.003; 0.01; 0.03; 0.1; 0.3; 1; 3; 10];
  [error_train, error_val] = arrayfun(@(lambda) fitErrors(X, y, Xval, yval, lambda), lambda_vec);
end
