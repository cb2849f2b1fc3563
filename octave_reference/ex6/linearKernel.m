function sim = linearKernel(x1, x2)
  % The dot product of two vectors of n features (ex6).
  sim = x1(:)' * x2(:);
end
