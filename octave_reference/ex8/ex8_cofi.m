% ex8: collaborative filtering. Learns from MovieLens ratings, and advises a new user.

addpath(fullfile(fileparts(mfilename('fullpath')), '..', 'common'));
useExercise('ex8');
figures = struct();
rand('state', 0);
randn('state', 0);

data = loadData('ex8_movies.mat');
figures.toy_story_mean = mean(data.Y(1, data.R(1, :) == 1));

% A small problem: 5 movies, 4 users, 3 features.
given = loadData('ex8_movieParams.mat');
params = [vec(given.X(1:5, 1:3)); vec(given.Theta(1:4, 1:3))];
small_cost = @(lambda) cofiCostFunc(params, data.Y(1:5, 1:4), data.R(1:5, 1:4), 4, 5, 3, lambda);
figures.cost = small_cost(0);
figures.cost_regularised = small_cost(1.5);
figures.gradient_check = checkCostFunction();
figures.gradient_check_regularised = checkCostFunction(1.5);

% The new user becomes the first column.
my_ratings = zeros(rows(data.Y), 1);
my_ratings([1, 7, 12, 54, 64, 66, 69, 98, 183, 226, 355]) = [4, 3, 5, 4, 5, 3, 5, 2, 4, 5, 5];
Y = [my_ratings, data.Y];
R = [my_ratings > 0, data.R];
[Ynorm, Ymean] = normalizeRatings(Y, R);
[num_movies, num_users] = size(Y);
num_features = 10;

cost = @(params) cofiCostFunc(params, Ynorm, R, num_users, num_movies, num_features, 10);
params = fmincg(cost, randn((num_movies + num_users) * num_features, 1), optimset('MaxIter', 100));
X = reshape(params(1:num_movies * num_features), num_movies, num_features);
Theta = reshape(params(num_movies * num_features + 1:end), num_users, num_features);
predictions = X * Theta(1, :)' + Ymean;

% A movie with one five-star rating has a mean of five, so the second list asks for more.
movieList = loadMovieList();
counts = sum(R, 2);
[~, ranking] = sort(predictions, 'descend');
for fewest = [1, 20]
  printf('Top ten among movies with %d or more ratings\n', fewest);
  eligible = ranking(counts(ranking) >= fewest);
  for movie = eligible(1:10)'
    printf('  %.1f  %s, rated by %d\n', predictions(movie), movieList{movie}, counts(movie));
  end
end

printFigures(figures);
