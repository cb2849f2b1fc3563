function theta = normalEqn(X, y)
  % The theta that minimises |X theta - y|; the shortest one if there are many (ex1).
  % X: m x (n+1), ones first; y: m x 1; theta: (n+1) x 1.
  % The rank is judged on columns of unit length: pinv(X' X) would drop small-scale features.
  theta = zeros(columns(X), 1);
  scale = norm(X, 'columns');
  scale(scale == 0) = 1;
  [Q, R, order] = qr(X ./ scale, 0);
  noise = 10 * max(size(X)) * eps;
  r = nnz(abs(diag(R(:, 1:rows(R)))) > noise);
  if r == 0
    return;
  end

  % Every least-squares solution satisfies A' * theta(order) = c.
  c = R(1:r, 1:r) \ (Q(:, 1:r)' * y(:));
  dependence = R(1:r, 1:r) \ R(1:r, r + 1:end);
  dependence(abs(dependence) < noise) = 0;  % or the scales would magnify rounding errors
  A = scale(order)' .* [eye(r); dependence'];

  % The shortest lies in the range of A. QR keeps small rows accurate if large ones come first.
  [~, by_size] = sort(max(abs(A), [], 2), 'descend');
  [Q, R, pivots] = qr(A(by_size, :), 0);
  d = diag(R);
  theta(order(by_size)) = Q * (((R ./ d)' \ c(pivots)) ./ d);
end
