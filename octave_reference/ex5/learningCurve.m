function [error_train, error_val] = learningCurve(X, y, Xval, yval, lambda)
  % For each i, the unregularised cost of a fit to the first i examples: on those examples, and
  % on the whole validation set (ex5). X: m x (n+1) and Xval, ones first; both errors: m x 1.
  errors = @(i) fitErrors(X(1:i, :), y(1:i), Xval, yval, lambda);
  [error_train, error_val] = arrayfun(errors, (1:rows(X))');
end
