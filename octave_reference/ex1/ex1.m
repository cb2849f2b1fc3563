% ex1: linear regression with one variable. Predicts a food truck's profit from a town's size.

addpath(fullfile(fileparts(mfilename('fullpath')), '..', 'common'));
useExercise('ex1');
figures = struct();

data = loadData('ex1data1.txt');  % population in 10,000s; profit in $10,000s
X = [ones(rows(data), 1), data(:, 1)];
y = data(:, 2);

figures.cost_at_zero = computeCost(X, y, [0; 0]);
figures.cost_at_test_theta = computeCost(X, y, [-1; 2]);

theta = gradientDescent(X, y, [0; 0], 0.01, 1500);
figures.theta = theta;
figures.profit_35000 = [1, 3.5] * theta * 10000;
figures.profit_70000 = [1, 7] * theta * 10000;

% The cost surface: one column of errors for each point of the grid.
[theta0, theta1] = meshgrid(linspace(-10, 10, 100), linspace(-1, 4, 100));
errors = X * [theta0(:), theta1(:)]' - y;
J_vals = reshape(sumsq(errors, 1) / (2 * rows(X)), size(theta0));
printf('Lowest cost on the grid: %.4f\n', min(J_vals(:)));

printFigures(figures);
