% ex4: backpropagation. Checks the gradient, then trains a 400-25-10 network on the digits.

addpath(fullfile(fileparts(mfilename('fullpath')), '..', 'common'));
useExercise('ex4');
figures = struct();
rand('state', 0);

data = loadData('ex4data1.mat');
weights = loadData('ex4weights.mat');
inputs = 400;
hidden = 25;
labels = 10;
cost = @(params, lambda) nnCostFunction(params, inputs, hidden, labels, data.X, data.y, lambda);

given = [weights.Theta1(:); weights.Theta2(:)];
figures.cost = cost(given, 0);
figures.cost_lambda_1 = cost(given, 1);
figures.cost_lambda_3 = cost(given, 3);
figures.gradient_check = checkNNGradients();
figures.gradient_check_lambda_3 = checkNNGradients(3);

Theta1 = randInitializeWeights(inputs, hidden);
Theta2 = randInitializeWeights(hidden, labels);
[params, J_history] = fmincg(cost, [Theta1(:); Theta2(:)], optimset('MaxIter', 50), 1);
Theta1(:) = params(1:numel(Theta1));
Theta2(:) = params(numel(Theta1) + 1:end);
printf('Cost after training with lambda = 1: %.4f\n', J_history(end));
figures.accuracy = 100 * mean(predict(Theta1, Theta2, data.X) == data.y);

printFigures(figures);
