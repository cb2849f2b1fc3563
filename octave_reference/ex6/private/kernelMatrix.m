function K = kernelMatrix(kernel, A, B)
  % K(i, j) = kernel(A(i, :)', B(j, :)') (ex6). A: p x n; B: q x n; K: p x q.
  [kind, sigma] = recogniseKernel(kernel);
  switch kind
    case 'linear'
      K = A * B';
    case 'gaussian'
      centre = mean(B, 1);  % |a|^2 + |b|^2 - 2 a.b loses digits far from the origin
      A = A - centre;
      B = B - centre;
      distances = max(sumsq(A, 2) + sumsq(B, 2)' - 2 * (A * B'), 0);
      K = exp(-distances / (2 * sigma ^ 2));
    otherwise
      K = zeros(rows(A), rows(B));
      for j = 1:rows(B)
        for i = 1:rows(A)
          K(i, j) = kernel(A(i, :)', B(j, :)');
        end
      end
  end
end
