function [J, grad] = nnCostFunction(nn_params, input_layer_size, hidden_layer_size, num_labels, X, y, lambda)
  % Cost of a network of two logistic layers, and its gradient by backpropagation (ex4):
  % (cross-entropy summed over outputs and examples + lambda |non-bias weights|^2 / 2) / m.
  % nn_params, grad: Theta1, hidden x (input+1), then Theta2, labels x (hidden+1), unrolled.
  % X: m x input; y: m x 1, from 1.
  m = rows(X);
  split = hidden_layer_size * (input_layer_size + 1);
  Theta1 = reshape(nn_params(1:split), hidden_layer_size, input_layer_size + 1);
  Theta2 = reshape(nn_params(split + 1:end), num_labels, hidden_layer_size + 1);
  W1 = Theta1(:, 2:end);  % keeping the biases apart saves a copy of X with ones
  W2 = Theta2(:, 2:end);
  Y = double(y(:) == 1:num_labels);

  a2 = sigmoid(X * W1' + Theta1(:, 1)');
  z3 = a2 * W2' + Theta2(:, 1)';
  J = (crossEntropy(z3, Y) + lambda * (sumsq(W1(:), 1) + sumsq(W2(:), 1)) / 2) / m;

  delta3 = sigmoid(z3) - Y;
  delta2 = (delta3 * W2) .* a2 .* (1 - a2);
  grad1 = [sum(delta2, 1)', delta2' * X + lambda * W1];
  grad2 = [sum(delta3, 1)', delta3' * a2 + lambda * W2];
  grad = [grad1(:); grad2(:)] / m;
end
