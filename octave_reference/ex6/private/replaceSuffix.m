function word = replaceSuffix(word, rules)
  % Replace the longest suffix in rules, a k x 2 cell of old and new, if its stem has m > 0.
  [start, suffix] = regexp(word, ['(', strjoin(rules(:, 1)', '|'), ')$'], 'start', 'match', 'once');
  if ~isempty(start) && stemMeasure(word(1:start - 1)) > 0
    word = [word(1:start - 1), rules{strcmp(rules(:, 1), suffix), 2}];
  end
end
