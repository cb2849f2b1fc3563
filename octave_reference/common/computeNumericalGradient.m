function numgrad = computeNumericalGradient(J, theta)
  % Central differences (J(theta + h e_k) - J(theta - h e_k)) / 2h with h = 1e-4 (ex4, ex8).
  % J: a function whose first output is the cost; theta, numgrad: n x 1.
  h = 1e-4;
  numgrad = zeros(numel(theta), 1);
  for k = 1:numel(theta)
    nudge = zeros(size(theta));
    nudge(k) = h;
    numgrad(k) = (J(theta + nudge) - J(theta - nudge)) / (2 * h);
  end
end
