% ex1: linear regression with several variables. Prices a house from its area and its rooms.

addpath(fullfile(fileparts(mfilename('fullpath')), '..', 'common'));
useExercise('ex1');
figures = struct();

data = loadData('ex1data2.txt');
y = data(:, 3);
bias = ones(rows(data), 1);
house = [1650, 3];
[X_norm, mu, sigma] = featureNormalize(data(:, 1:2));
X = [bias, X_norm];

alphas = [0.01, 0.03, 0.1, 0.3, 1, 1.5];
J_histories = zeros(50, numel(alphas));
warning_state = warning('off', 'ngml:diverged');  % the sweep is meant to go too far
for k = 1:numel(alphas)
  [~, J_histories(:, k)] = gradientDescentMulti(X, y, zeros(3, 1), alphas(k), 50);
end
warning(warning_state);
final_costs = J_histories(end, :);
printf('alpha = %-4g  cost after 50 steps %.6g\n', [alphas; final_costs]);
[~, best] = min(final_costs);
figures.best_alpha = alphas(best);
figures.diverging_alpha = alphas(final_costs > computeCostMulti(X, y, zeros(3, 1)));

theta = gradientDescentMulti(X, y, zeros(3, 1), 0.1, 400);
figures.price_by_descent = [1, (house - mu) ./ sigma] * theta;  % scaled as the examples were
figures.price_by_normal_equation = [1, house] * normalEqn([bias, data(:, 1:2)], y);

printFigures(figures);
