function [X, fX, i] = fmincg(f, X, options, varargin)
  % Minimise f by Polak-Ribiere conjugate gradients (ex3, ex4, ex5, ex8), after the method
  % of Carl Edward Rasmussen.
  % f(X, varargin{:}) returns the cost and its gradient; options.MaxIter (default 100) is the
  % number of line searches. X: n x 1, the start and then the last accepted point;
  % fX: a column of the cost after each successful search; i: the number of searches begun.
  max_iter = 100;
  if nargin > 2 && isfield(options, 'MaxIter') && ~isempty(options.MaxIter)
    max_iter = options.MaxIter;
  end

  X = X(:);
  [cost, grad] = evaluateCost(f, X, varargin);
  fX = zeros(0, 1);
  i = 0;
  failed_before = false;
  while i < max_iter
    if i == 0 || failed_before  % start, or start afresh, straight downhill
      s = -grad;
      slope = -(s' * s);
      t = 1 / (1 - slope);
    end
    i = i + 1;
    [found, trial, trial_cost, q, t] = lineSearch(f, varargin, X, cost, s, slope, t);

    if found
      X = trial;
      cost = trial_cost;
      fX(end + 1, 1) = cost;
      s = (q' * q - grad' * q) / (grad' * grad) * s - q;
      if q' * s > 0  % uphill
        s = -q;
      end
      next_slope = q' * s;
      t = t * min(100, slope / (next_slope - realmin));
      slope = next_slope;
    elseif failed_before
      break;
    end
    grad = q;  % even after a failure, when q belongs to the last trial and not to X
    failed_before = ~found;
  end
end
