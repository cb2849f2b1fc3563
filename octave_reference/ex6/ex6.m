% ex6: support vector machines with linear and Gaussian kernels, on three sets of points.

addpath(fullfile(fileparts(mfilename('fullpath')), '..', 'common'));
useExercise('ex6');
figures = struct();
rand('state', 0);

describe = @(name, model, data) printf('%s: %d support vectors, training accuracy %.2f%%\n', ...
  name, rows(model.X), 100 * mean(svmPredict(model, data.X) == data.y));

data = loadData('ex6data1.mat');
for C = [1, 100]  % the larger C bends to a single outlier
  model = svmTrain(data.X, data.y, C, @linearKernel, 1e-3, 20);
  describe(sprintf('ex6data1, linear, C = %g', C), model, data);
end

figures.kernel = gaussianKernel([1; 2; 1], [0; 4; -1], 2);

data = loadData('ex6data2.mat');
model = svmTrain(data.X, data.y, 1, @(x1, x2) gaussianKernel(x1, x2, 0.1));
describe('ex6data2, C = 1, sigma = 0.1', model, data);

% The published choice is C = 1, sigma = 0.1. At C = 0.3 one validation example lies so near the
% boundary that SMO's random pairs decide it, and when it falls right, C = 0.3 ties and wins.
data = loadData('ex6data3.mat');
[C, sigma] = dataset3Params(data.X, data.y, data.Xval, data.yval);
model = svmTrain(data.X, data.y, C, @(x1, x2) gaussianKernel(x1, x2, sigma));
describe(sprintf('ex6data3, C = %g, sigma = %g', C, sigma), model, data);
figures.best_C = C;
figures.best_sigma = sigma;
figures.validation_error = mean(svmPredict(model, data.Xval) ~= data.yval);

printFigures(figures);
