function stem = porterStemmer(word)
  % The stem of a lower-case word by Martin Porter's algorithm of 1980, with his later changes:
  % bli -> ble, logi -> log, and words of one or two letters stay (ex6). word, stem: rows of text.
  stem = word;
  if numel(word) <= 2
    return;
  end

  % Step 1: plurals, -ed and -ing, and a final y.
  stem = regexprep(stem, '(?<=ss|i)es$|(?<!s)s$', '');
  stem = dropTense(stem);
  if stem(end) == 'y' && any(letterKinds(stem(1:end - 1)) == 'v')
    stem(end) = 'i';
  end

  % Steps 2 and 3: compound suffixes become simple ones.
  stem = replaceSuffix(stem, {
    'ational', 'ate'; 'tional', 'tion'; 'enci', 'ence'; 'anci', 'ance'; 'izer', 'ize'
    'bli', 'ble'; 'alli', 'al'; 'entli', 'ent'; 'eli', 'e'; 'ousli', 'ous'; 'ization', 'ize'
    'ation', 'ate'; 'ator', 'ate'; 'alism', 'al'; 'iveness', 'ive'; 'fulness', 'ful'
    'ousness', 'ous'; 'aliti', 'al'; 'iviti', 'ive'; 'biliti', 'ble'; 'logi', 'log'});
  stem = replaceSuffix(stem, {
    'icate', 'ic'; 'ative', ''; 'alize', 'al'; 'iciti', 'ic'; 'ical', 'ic'; 'ful', ''; 'ness', ''});

  % Step 4: a long stem loses its last suffix. The leftmost match is the longest.
  start = regexp(stem, ['(al|ance|ence|er|ic|able|ible|ant|ement|ment|ent|(?<=[st])ion|ou|', ...
                        'ism|ate|iti|ous|ive|ize)$'], 'once');
  if ~isempty(start) && stemMeasure(stem(1:start - 1)) > 1
    stem = stem(1:start - 1);
  end

  % Step 5: a final e, and a final double l.
  [m, short] = stemMeasure(stem(1:end - 1));
  if stem(end) == 'e' && (m > 1 || (m == 1 && ~short))
    stem(end) = [];
  end
  if m > 1 && strcmp(stem(end - 1:end), 'll')
    stem(end) = [];
  end
end
