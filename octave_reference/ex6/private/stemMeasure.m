function [m, short] = stemMeasure(stem)
  % Porter's measure m: how often a consonant follows a vowel.
  % short: the stem ends in consonant, vowel, consonant, and the last is not w, x or y.
  kinds = letterKinds(stem);
  m = numel(strfind(kinds, 'vc'));
  short = numel(stem) >= 3 && strcmp(kinds(end - 2:end), 'cvc') && ~any(stem(end) == 'wxy');
end
