function A = warmUpExercise()
  % The 5 x 5 identity matrix (ex1).
  A = full(eye(5));
end
