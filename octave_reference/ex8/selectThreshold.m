function [bestEpsilon, bestF1] = selectThreshold(yval, pval)
  % The first threshold with the best F1, of 1001 evenly spaced from min(pval) to max(pval),
  % where pval < epsilon flags an anomaly; 0, 0 if no F1 is positive (ex8).
  % yval: m x 1, 1 for an anomaly; pval: m x 1, the densities.
  low = min(pval(:), [], 1);
  high = max(pval(:), [], 1);
  epsilons = min(low + (0:1000) * ((high - low) / 1000), high);  % rounding must not pass the top
  flagged = pval(:) < epsilons;
  anomalous = yval(:) == 1;
  F1 = 2 * sum(flagged(anomalous, :), 1) ./ (sum(flagged, 1) + nnz(anomalous));
  [bestF1, best] = max(F1, [], 2);
  bestEpsilon = epsilons(best);
  if ~(bestF1 > 0)  % NaN if nothing is anomalous and nothing is flagged
    bestEpsilon = 0;
    bestF1 = 0;
  end
end
