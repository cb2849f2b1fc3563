% ex3: one-vs-all logistic regression. Reads handwritten digits of 20 x 20 pixels.

addpath(fullfile(fileparts(mfilename('fullpath')), '..', 'common'));
useExercise('ex3');
figures = struct();

X_test = [ones(5, 1), reshape(1:15, 5, 3) / 10];
figures.test_cost = lrCostFunction([-2; -1; 1; 2], X_test, [1; 0; 1; 0; 1], 3);

data = loadData('ex3data1.mat');  % the digit 0 has label 10
all_theta = oneVsAll(data.X, data.y, 10, 0.1);
figures.accuracy = 100 * mean(predictOneVsAll(all_theta, data.X) == data.y);

printFigures(figures);
