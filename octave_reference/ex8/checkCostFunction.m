function difference = checkCostFunction(lambda)
  % Check cofiCostFunc's gradient on 4 random movies, 5 users and 3 features, half rated (ex8).
  % Returns |numeric - analytic| / |numeric + analytic|, which should be below 1e-9.
  % lambda defaults to 0.
  if nargin < 1
    lambda = 0;
  end
  R = reshape(randperm(20) <= 10, 4, 5);
  Y = (rand(4, 3) * rand(5, 3)') .* R;
  cost = @(params) cofiCostFunc(params, Y, R, 5, 4, 3, lambda);
  difference = gradientDifference(cost, 2 * rand((4 + 5) * 3, 1) - 1);
end
