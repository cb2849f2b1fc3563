% ex7: K-means. Clusters points in the plane, then redraws a photograph in 16 colours.

addpath(fullfile(fileparts(mfilename('fullpath')), '..', 'common'));
useExercise('ex7');
figures = struct();
rand('state', 0);

X = loadData('ex7data2.mat').X;
initial_centroids = [3, 3; 6, 2; 8, 5];
idx = findClosestCentroids(X, initial_centroids);
centroids = computeCentroids(X, idx, 3);
figures.first_assignments = idx(1:3);
figures.centroid_1 = centroids(1, :)';
figures.centroid_2 = centroids(2, :)';
figures.centroid_3 = centroids(3, :)';
printf('Centroid after 10 iterations: %.6f, %.6f\n', runkMeans(X, initial_centroids, 10)');

A = loadData('bird_small.mat').A / 255;
pixels = reshape(A, [], 3);
palette = runkMeans(pixels, kMeansInitCentroids(pixels, 16), 10);
compressed = reshape(palette(findClosestCentroids(pixels, palette), :), size(A));
printf('The bird in 16 colours: RMS error %.4f\n', sqrt(meansq(compressed(:) - A(:))));

printFigures(figures);
