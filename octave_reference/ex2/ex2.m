% ex2: logistic regression. Predicts admission to a university from two exam scores.

addpath(fullfile(fileparts(mfilename('fullpath')), '..', 'common'));
useExercise('ex2');
figures = struct();

data = loadData('ex2data1.txt');
X = [ones(rows(data), 1), data(:, 1:2)];
y = data(:, 3);

[figures.cost_at_zero, figures.gradient_at_zero] = costFunction(zeros(3, 1), X, y);
figures.cost_at_test_theta = costFunction([-24; 0.2; 0.2], X, y);

[theta, figures.optimal_cost] = minimise(@(t) costFunction(t, X, y), zeros(3, 1));
figures.theta = theta;
figures.admission_probability = sigmoid([1, 45, 85] * theta);
figures.accuracy = 100 * mean(predict(theta, X) == y);
printf('Decision boundary: exam 2 = %.2f %+.4f * exam 1\n', -theta(1:2) / theta(3));

printFigures(figures);
