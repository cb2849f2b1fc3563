function [C, sigma] = dataset3Params(X, y, Xval, yval)
  % The C and sigma of the Gaussian SVM with the lowest validation error; the first best wins
  % (ex6). X: m x n; y: m x 1; Xval: mval x n; yval: mval x 1.
  candidates = [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30];
  fewest = Inf;
  for cost = candidates
    for width = candidates
      model = svmTrain(X, y, cost, @(x1, x2) gaussianKernel(x1, x2, width));
      mistakes = nnz(svmPredict(model, Xval) ~= (yval(:) > 0));
      if mistakes < fewest
        fewest = mistakes;
        C = cost;
        sigma = width;
      end
    end
  end
end
