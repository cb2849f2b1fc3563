function p = predict(theta, X)
  % 1 where g(X theta) >= 0.5, that is, where X theta >= 0; else 0 (ex2).
  % X: m x (n+1), ones first; theta: (n+1) x 1; p: m x 1.
  p = double(X * theta(:) >= 0);
end
