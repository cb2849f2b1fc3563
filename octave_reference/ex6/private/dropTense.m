function word = dropTense(word)
  % Step 1b of Porter's algorithm: remove -ed or -ing, and mend the ending that is left.
  [start, suffix] = regexp(word, '(eed|ed|ing)$', 'start', 'match', 'once');
  if isempty(start)
    return;
  end
  stem = word(1:start - 1);
  kinds = letterKinds(stem);
  [m, short] = stemMeasure(stem);

  if strcmp(suffix, 'eed')
    if m > 0
      word(end) = [];  % agreed -> agree, but feed stays
    end
  elseif any(kinds == 'v')
    doubled = numel(stem) > 1 && stem(end) == stem(end - 1) && kinds(end) == 'c';
    if doubled && ~any(stem(end) == 'lsz')
      word = stem(1:end - 1);  % hopping -> hop
    elseif (m == 1 && short) || ~isempty(regexp(stem, '(at|bl|iz)$', 'once'))
      word = [stem, 'e'];  % hoping -> hope
    else
      word = stem;
    end
  end
end
