function [f, grad] = rosenbrock(x)
  % The chained Rosenbrock function and its gradient. x, grad: n x 1.
  valley = x(2:end) - x(1:end - 1) .^ 2;
  f = sum(100 * valley .^ 2 + (1 - x(1:end - 1)) .^ 2);
  grad = [-400 * x(1:end - 1) .* valley - 2 * (1 - x(1:end - 1)); 0] + [0; 200 * valley];
end
