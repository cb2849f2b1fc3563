function [mu, sigma2] = estimateGaussian(X)
  % The mean and the variance, divided by m, of each feature (ex8). X: m x n; mu, sigma2: n x 1.
  mu = mean(X, 1)';
  sigma2 = sumsq(X - mu', 1)' / rows(X);
end
