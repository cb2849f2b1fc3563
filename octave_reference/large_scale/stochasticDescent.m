function [theta, costs, path] = stochasticDescent(model, X, y, theta, alpha, order, batch_size, epochs, lambda, layers)
  % Stochastic or mini-batch descent on the cost of ex5, ex3 or ex4 (week 10).
  % Needs ex4/, ex5/ and common/ on the path.
  % model: 'linear' or 'logistic' (X has its ones), or 'network' (layers: [input hidden labels]).
  % alpha: a number, or [c1 c2] for c1 / (t + c2) after t updates. order: an epoch's rows, from 1.
  % costs: each example's, before its update and without the penalty. path: one theta a row.
  switch model
    case 'linear'
      cost = @(theta, i, lambda) linearRegCostFunction(X(i, :), y(i), theta, lambda);
    case 'logistic'
      cost = @(theta, i, lambda) lrCostFunction(theta, X(i, :), y(i), lambda);
    case 'network'
      cost = @(theta, i, lambda) nnCostFunction(theta, layers(1), layers(2), layers(3), X(i, :), y(i), lambda);
  end
  costs = zeros(0, 1);
  path = theta';
  t = 0;
  for epoch = 1:epochs
    for first = 1:batch_size:numel(order)
      batch = order(first:min(first + batch_size - 1, end));
      costs = [costs; arrayfun(@(i) cost(theta, i, 0), batch(:))];
      % A batch bears its share of the penalty.
      [~, grad] = cost(theta, batch, lambda * numel(batch) / rows(X));
      if isscalar(alpha)
        theta -= alpha * grad;
      else
        theta -= alpha(1) / (t + alpha(2)) * grad;
      end
      t += 1;
      path(end + 1, :) = theta';
    end
  end
end
