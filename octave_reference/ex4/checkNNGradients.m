function difference = checkNNGradients(lambda)
  % Check backpropagation on a 3-5-3 network with 5 examples (ex4). lambda defaults to 0.
  % Returns |numeric - analytic| / |numeric + analytic|, which should be below 1e-9.
  if nargin < 1
    lambda = 0;
  end
  Theta1 = debugInitializeWeights(5, 3);
  Theta2 = debugInitializeWeights(3, 5);
  X = debugInitializeWeights(5, 2);
  y = [2; 3; 1; 2; 3];
  cost = @(params) nnCostFunction(params, 3, 5, 3, X, y, lambda);
  difference = gradientDifference(cost, [Theta1(:); Theta2(:)]);
end
