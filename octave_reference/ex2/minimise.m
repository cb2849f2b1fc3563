function [theta, J] = minimise(cost, initial_theta)
  % Minimise a cost, which also returns its gradient, by up to 400 iterations of fminunc (ex2).
  % initial_theta, theta: n x 1; J: the cost at theta.
  % An Octave built without qrupdate warns of slower updates, which do not matter at this size.
  warning('off', 'Octave:missing-dependency', 'local');
  [theta, J] = fminunc(cost, initial_theta, optimset('GradObj', 'on', 'MaxIter', 400));
end
