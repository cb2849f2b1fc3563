function p = predict(Theta1, Theta2, X)
  % The label that a network of two logistic layers gives each example (ex3, ex4).
  % Theta1: hidden x (n+1); Theta2: labels x (hidden+1); X: m x n; p: m x 1, from 1.
  bias = ones(rows(X), 1);
  hidden = sigmoid([bias, X] * Theta1');
  % The last sigmoid would keep the order, but round large scores into false ties.
  [~, p] = max([bias, hidden] * Theta2', [], 2);
end
