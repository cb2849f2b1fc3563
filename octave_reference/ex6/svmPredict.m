function pred = svmPredict(model, X)
  % 1 where sum(alphas .* y .* k(support vectors, x)) + b >= 0, else 0 (ex6).
  % model: from svmTrain; X: m x n, or one example as a vector of n features; pred: m x 1.
  if iscolumn(X) && rows(X) == columns(model.X)
    X = X';
  end
  if strcmp(recogniseKernel(model.kernelFunction), 'linear')
    score = X * model.w;
  else
    score = kernelMatrix(model.kernelFunction, model.X, X)' * (model.alphas .* model.y);
  end
  pred = double(score + model.b >= 0);
end
