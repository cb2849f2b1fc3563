function model = svmTrain(X, Y, C, kernelFunction, tol, max_passes)
  % Train a soft-margin SVM by simplified sequential minimal optimisation (ex6): maximise
  % sum(alphas) - (alphas .* y)' K (alphas .* y) / 2 with 0 <= alphas <= C and alphas' y = 0.
  % X: m x n; Y: m x 1, 0/1 or -1/+1; kernelFunction: a handle that takes two vectors.
  % tol (default 1e-3) is the slack in the optimality conditions and the smallest move;
  % training stops after max_passes (default 5) sweeps in a row without a move.
  % model: X, y (-1/+1) and alphas of the support vectors; b; w, n x 1; kernelFunction.
  if nargin < 5
    tol = 1e-3;
  end
  if nargin < 6
    max_passes = 5;
  end
  y = 2 * (Y(:) > 0) - 1;
  if all(y == y(1))
    error('ngml:oneClass', 'svmTrain: Y must hold examples of both classes; got only one');
  end

  m = rows(X);
  K = kernelMatrix(kernelFunction, X, X);
  alphas = zeros(m, 1);
  weights = zeros(1, m);  % (alphas .* y)', kept up to date
  b = 0;
  passes = 0;
  while passes < max_passes
    passes = passes + 1;
    for i = 1:m
      Ei = weights * K(:, i) + b - y(i);
      if ~((y(i) * Ei < -tol && alphas(i) < C) || (y(i) * Ei > tol && alphas(i) > 0))
        continue;
      end
      j = ceil((m - 1) * rand());
      j = j + (j >= i);  % uniform among the others

      % The pair moves along a line that keeps alphas' y = 0; the box cuts it to low..high.
      if y(i) == y(j)
        low = max(0, alphas(j) + alphas(i) - C);
        high = min(C, alphas(j) + alphas(i));
      else
        low = max(0, alphas(j) - alphas(i));
        high = min(C, C + alphas(j) - alphas(i));
      end
      curvature = 2 * K(i, j) - K(i, i) - K(j, j);
      if low == high || curvature >= 0
        continue;
      end
      Ej = weights * K(:, j) + b - y(j);
      alpha_j = min(high, max(low, alphas(j) - y(j) * (Ei - Ej) / curvature));
      if abs(alpha_j - alphas(j)) < tol
        continue;
      end

      shift = y(j) * (alpha_j - alphas(j));  % weights(j) gains this, and weights(i) loses it
      alphas([i, j]) = [alphas(i) - y(i) * shift, alpha_j];
      weights([i, j]) = alphas([i, j]) .* y([i, j]);
      passes = 0;

      % Platt's rule: an example whose multiplier is inside the box lies on the margin.
      bi = b - Ei + shift * (K(i, i) - K(i, j));
      bj = b - Ej + shift * (K(i, j) - K(j, j));
      if 0 < alphas(i) && alphas(i) < C
        b = bi;
      elseif 0 < alphas(j) && alphas(j) < C
        b = bj;
      else
        b = (bi + bj) / 2;
      end
    end
  end

  support = alphas > 0;
  model = struct('X', X(support, :), 'y', y(support), 'alphas', alphas(support), 'b', b, ...
                 'w', (weights * X)', 'kernelFunction', kernelFunction);
end
