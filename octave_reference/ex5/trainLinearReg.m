function theta = trainLinearReg(X, y, lambda)
  % Minimise linearRegCostFunction by 200 iterations of fmincg from zeros (ex5).
  % X: m x (n+1), ones first; y: m x 1; theta: (n+1) x 1.
  cost = @(theta) linearRegCostFunction(X, y, theta, lambda);
  theta = fmincg(cost, zeros(columns(X), 1), struct('MaxIter', 200));
end
