function sim = gaussianKernel(x1, x2, sigma)
  % exp(-|x1 - x2|^2 / (2 sigma^2)) for two vectors of n features (ex6).
  sim = exp(-sumsq(x1(:) - x2(:), 1) / (2 * sigma ^ 2));
end
