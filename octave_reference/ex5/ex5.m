% ex5: bias and variance. Predicts the flow out of a dam from the change in its water level.

addpath(fullfile(fileparts(mfilename('fullpath')), '..', 'common'));
useExercise('ex5');
figures = struct();
rand('state', 0);

data = loadData('ex5data1.mat');
y = data.y;
yval = data.yval;
m = rows(y);
with_ones = @(A) [ones(rows(A), 1), A];
curve_row = '  %2d examples: training error %8.4f, validation error %8.4f\n';

% A straight line has high bias.
X = with_ones(data.X);
[figures.cost, figures.gradient] = linearRegCostFunction(X, y, [1; 1], 1);
printf('Straight line, theta = %.4f, %.4f\n', trainLinearReg(X, y, 0));
[error_train, error_val] = learningCurve(X, y, with_ones(data.Xval), yval, 0);
printf(curve_row, [(1:m)', error_train, error_val]');

% Degree 8 has high variance until it is regularised. Every set takes the training set's scaling.
[~, mu, sigma] = featureNormalize(polyFeatures(data.X, 8));
expand = @(x) with_ones((polyFeatures(x, 8) - mu) ./ sigma);
X = expand(data.X);
Xval = expand(data.Xval);
for lambda = [0, 1, 100]
  theta = trainLinearReg(X, y, lambda);
  printf('Degree 8, lambda = %g, |theta| = %.2f\n', lambda, norm(theta));
  [error_train, error_val] = learningCurve(X, y, Xval, yval, lambda);
  printf(curve_row, [(1:m)', error_train, error_val]');
end

[lambda_vec, error_train, error_val] = validationCurve(X, y, Xval, yval);
printf('Validation curve\n');
printf('  lambda = %-5g: training error %8.4f, validation error %8.4f\n', ...
       [lambda_vec, error_train, error_val]');
[lowest, best] = min(error_val);
figures.best_lambda = lambda_vec(best);
figures.validation_error = lowest;
theta = trainLinearReg(X, y, figures.best_lambda);
figures.test_error = linearRegCostFunction(expand(data.Xtest), data.ytest, theta, 0);

% Each point of this curve averages 50 draws of i training and i validation examples.
draws = 50;
error_train = zeros(m, draws);
error_val = zeros(m, draws);
for i = 1:m
  for k = 1:draws
    train = randperm(m, i);
    val = randperm(rows(Xval), i);
    [error_train(i, k), error_val(i, k)] = ...
      fitErrors(X(train, :), y(train), Xval(val, :), yval(val), 0.01);
  end
end
printf('Degree 8, lambda = 0.01, averaged over %d random subsets\n', draws);
printf(curve_row, [(1:m)', mean(error_train, 2), mean(error_val, 2)]');

printFigures(figures);
