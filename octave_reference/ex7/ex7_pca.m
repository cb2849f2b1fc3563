% ex7: principal component analysis of points in the plane, of faces and of a picture's colours.

addpath(fullfile(fileparts(mfilename('fullpath')), '..', 'common'));
useExercise('ex7');
figures = struct();
rand('state', 0);

X = featureNormalize(loadData('ex7data1.mat').X);
U = pca(X);
Z = projectData(X, U, 1);
X_rec = recoverData(Z, U, 1);
figures.first_component = U(:, 1);
figures.first_projection = Z(1);
figures.first_recovered = X_rec(1, :)';

X = featureNormalize(loadData('ex7faces.mat').X);
[U, S] = pca(X);
eigenfaces = U(:, 1:36)';
X_rec = recoverData(projectData(X, U, 100), U, 100);
retained = 100 * cumsum(diag(S)) / trace(S);
printf('Faces: 36 eigenfaces hold %.1f%% of the variance, and 100 hold %.1f%%\n', ...
       retained([36, 100]));
printf('Faces from 100 components: RMS error %.4f\n', sqrt(meansq(X_rec(:) - X(:))));

% The bird's pixels, clustered in three dimensions and laid flat in two.
pixels = reshape(loadData('bird_small.mat').A / 255, [], 3);
[~, idx] = runkMeans(pixels, kMeansInitCentroids(pixels, 16), 10);
X = featureNormalize(pixels);
[U, S] = pca(X);
Z = projectData(X, U, 2);
printf('The bird''s %d colour clusters: a plane holds %.1f%% of the variance\n', ...
       numel(unique(idx)), 100 * trace(S(1:2, 1:2)) / trace(S));

printFigures(figures);
