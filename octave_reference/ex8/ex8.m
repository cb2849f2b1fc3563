% ex8: anomaly detection. Flags the servers that a fitted Gaussian finds improbable.

addpath(fullfile(fileparts(mfilename('fullpath')), '..', 'common'));
useExercise('ex8');
figures = struct();

data = loadData('ex8data1.mat');  % latency and throughput
[mu, sigma2] = estimateGaussian(data.X);
density = @(X) multivariateGaussian(X, mu, sigma2);
[figures.epsilon, figures.f1] = selectThreshold(data.yval, density(data.Xval));
outliers = data.X(density(data.X) < figures.epsilon, :);
figures.outliers = rows(outliers);
printf('Outlier: latency %5.2f ms, throughput %5.2f Mb/s\n', outliers');

[u, v] = meshgrid(0:0.5:35);
contours = reshape(density([u(:), v(:)]), size(u));

data = loadData('ex8data2.mat');  % 11 features
[mu, sigma2] = estimateGaussian(data.X);
pval = multivariateGaussian(data.Xval, mu, sigma2);
[figures.epsilon_large, figures.f1_large] = selectThreshold(data.yval, pval);
figures.outliers_large = nnz(multivariateGaussian(data.X, mu, sigma2) < figures.epsilon_large);

printFigures(figures);
