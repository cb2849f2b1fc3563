function g = sigmoidGradient(z)
  % The slope of the logistic function, g(z) (1 - g(z)) (ex4). z, g: any shape.
  small = sigmoid(-abs(z));  % the slope is even, and on this side nothing rounds to 1
  g = small .* (1 - small);
end
