% ex2: regularised logistic regression. Accepts or rejects microchips from two test results.

addpath(fullfile(fileparts(mfilename('fullpath')), '..', 'common'));
useExercise('ex2');
figures = struct();

data = loadData('ex2data2.txt');
X = mapFeature(data(:, 1), data(:, 2));
y = data(:, 3);
n = columns(X);

figures.cost_at_zero = costFunctionReg(zeros(n, 1), X, y, 1);
figures.cost_at_ones = costFunctionReg(ones(n, 1), X, y, 10);

lambdas = [0, 1, 100];  % overfits, fits, underfits
accuracies = zeros(size(lambdas));
[u, v] = meshgrid(linspace(-1, 1.5, 50));
scores = cell(size(lambdas));  % each boundary is the zero contour of its scores
for k = 1:numel(lambdas)
  theta = minimise(@(t) costFunctionReg(t, X, y, lambdas(k)), zeros(n, 1));
  accuracies(k) = 100 * mean(predict(theta, X) == y);
  scores{k} = reshape(mapFeature(u(:), v(:)) * theta, size(u));
end
printf('lambda = %-3g  training accuracy %.2f%%\n', [lambdas; accuracies]);
figures.accuracy = accuracies(lambdas == 1);
figures.accuracy_lambda_100 = accuracies(lambdas == 100);

printFigures(figures);
