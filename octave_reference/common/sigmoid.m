function g = sigmoid(z)
  % The logistic function 1 / (1 + exp(-z)) (ex2, ex3, ex4). z, g: any shape.
  g = 1 ./ (1 + exp(-z));
end
