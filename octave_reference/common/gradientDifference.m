function difference = gradientDifference(f, theta)
  % |numeric - analytic| / |numeric + analytic| for the gradient of f at theta (ex4, ex8).
  % f returns the cost and its gradient; theta: n x 1.
  [~, analytic] = f(theta);
  numeric = computeNumericalGradient(f, theta);
  difference = norm(numeric - analytic) / norm(numeric + analytic);
end
