% ex3: forward propagation. Reads the digits with a network that is already trained.

addpath(fullfile(fileparts(mfilename('fullpath')), '..', 'common'));
useExercise('ex3');
figures = struct();
rand('state', 0);

data = loadData('ex3data1.mat');
weights = loadData('ex3weights.mat');
p = predict(weights.Theta1, weights.Theta2, data.X);
figures.accuracy = 100 * mean(p == data.y);

sample = randperm(rows(data.X), 10)';
digits = mod([data.y(sample), p(sample)], 10);  % label 10 is the digit 0
printf('Example %4d is the digit %d and is read as %d\n', [sample, digits]');

printFigures(figures);
