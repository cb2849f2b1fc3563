function [J, grad] = lrCostFunction(theta, X, y, lambda)
  % The name that ex3 gives to costFunctionReg, with the same shapes.
  [J, grad] = costFunctionReg(theta, X, y, lambda);
end
