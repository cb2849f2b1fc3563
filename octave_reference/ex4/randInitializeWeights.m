function W = randInitializeWeights(L_in, L_out)
  % Weights uniform on -0.12..0.12, which make the hidden units differ (ex4).
  % W: L_out x (L_in+1).
  limit = 0.12;
  W = rand(L_out, L_in + 1) * 2 * limit - limit;
end
