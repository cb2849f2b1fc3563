function [theta, J_history] = gradientDescent(X, y, theta, alpha, num_iters)
  % Batch gradient descent (ex1): num_iters steps of theta - alpha X' (X theta - y) / m.
  % X: m x (n+1), ones first; y: m x 1; theta: (n+1) x 1; J_history: the cost after each step.
  % Warns, with the identifier ngml:diverged, if the cost ends above its start.
  m = rows(X);
  y = y(:);
  theta = theta(:);
  J_start = computeCost(X, y, theta);
  J_history = zeros(num_iters, 1);
  for iter = 1:num_iters
    theta = theta - alpha / m * (X' * (X * theta - y));
    J_history(iter) = computeCost(X, y, theta);
  end

  rounding = 1e-12 * max(J_start, y' * y / m);  % a start at the optimum may rise by this much
  if num_iters > 0 && ~(J_history(end) <= J_start + rounding)  % true for NaN too
    warning('ngml:diverged', 'gradientDescent: the cost rose with alpha = %g; try less', alpha);
  end
end
