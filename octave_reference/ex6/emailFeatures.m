function x = emailFeatures(word_indices)
  % 1 for each word of the vocabulary that occurs, else 0 (ex6).
  % word_indices: k x 1, from 1; x: 1899 x 1.
  x = zeros(1899, 1);
  x(word_indices) = 1;
end
