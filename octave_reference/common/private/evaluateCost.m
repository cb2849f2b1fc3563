function [cost, grad] = evaluateCost(f, x, extra)
  % Call fmincg's objective at x (n x 1). A NaN cost counts as +Inf, so that a search backs off.
  [cost, grad] = feval(f, x, extra{:});
  grad = grad(:);
  if isnan(cost)
    cost = Inf;
  end
end
