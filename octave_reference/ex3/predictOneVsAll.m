function p = predictOneVsAll(all_theta, X)
  % The label whose classifier gives the highest score [1, x] theta; the lowest on a tie (ex3).
  % all_theta: labels x (n+1); X: m x n; p: m x 1, from 1.
  [~, p] = max([ones(rows(X), 1), X] * all_theta', [], 2);
end
