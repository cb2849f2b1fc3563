function total = crossEntropy(z, y)
  % The sum of -y log(g(z)) - (1 - y) log(1 - g(z)) (ex2, ex3, ex4). z, y: the same shape.
  % Written as softplus(z) - y z, which stays finite and exact where g(z) rounds to 0 or 1.
  z = z(:);
  total = sum(max(z, 0) - y(:) .* z + log1p(exp(-abs(z))), 1);
end
