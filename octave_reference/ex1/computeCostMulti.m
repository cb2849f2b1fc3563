function J = computeCostMulti(X, y, theta)
  % The name that ex1 gives to computeCost for several features, with the same shapes.
  J = computeCost(X, y, theta);
end
