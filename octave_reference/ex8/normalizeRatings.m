function [Ynorm, Ymean] = normalizeRatings(Y, R)
  % Subtract from each movie's ratings their mean; unrated entries become 0 (ex8).
  % Y, R, Ynorm: movies x users; Ymean: movies x 1, the mean of all ratings for an unrated movie.
  Y(~R) = 0;
  totals = sum(Y, 2);
  counts = sum(R, 2);
  Ymean = totals ./ counts;
  Ymean(counts == 0) = sum(totals, 1) / max(sum(counts, 1), 1);
  Ynorm = (Y - Ymean) .* R;
end
