function all_theta = oneVsAll(X, y, num_labels, lambda)
  % One logistic classifier per label, each from 50 iterations of fmincg from zeros (ex3).
  % X: m x n; y: m x 1, from 1; all_theta: num_labels x (n+1), row c for y == c.
  X = [ones(rows(X), 1), X];
  options = struct('MaxIter', 50);
  all_theta = zeros(num_labels, columns(X));
  for c = 1:num_labels
    is_c = double(y == c);
    cost = @(theta) lrCostFunction(theta, X, is_c, lambda);
    all_theta(c, :) = fmincg(cost, zeros(columns(X), 1), options);
  end
end
