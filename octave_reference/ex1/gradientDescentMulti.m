function [theta, J_history] = gradientDescentMulti(X, y, theta, alpha, num_iters)
  % The name that ex1 gives to gradientDescent for several features, with the same shapes.
  [theta, J_history] = gradientDescent(X, y, theta, alpha, num_iters);
end
