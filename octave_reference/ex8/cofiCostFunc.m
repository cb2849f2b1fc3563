function [J, grad] = cofiCostFunc(params, Y, R, num_users, num_movies, num_features, lambda)
  % Collaborative filtering cost (ex8): (|(X Theta' - Y) .* R|^2 + lambda |params|^2) / 2.
  % params, grad: X, movies x features, then Theta, users x features, unrolled.
  % Y: movies x users, the ratings; R: the same shape, 1 where there is a rating.
  params = params(:);
  split = num_movies * num_features;
  X = reshape(params(1:split), num_movies, num_features);
  Theta = reshape(params(split + 1:end), num_users, num_features);
  err = (X * Theta' - Y) .* R;
  J = (sumsq(err(:), 1) + lambda * (params' * params)) / 2;
  X_grad = err * Theta;
  Theta_grad = err' * X;
  grad = [X_grad(:); Theta_grad(:)] + lambda * params;
end
