function word_indices = processEmail(email_contents)
  % The vocabulary index of each known stem in an e-mail, in order, with repeats (ex6).
  % email_contents: a row of text; word_indices: k x 1, from 1.
  text = email_contents;
  text(double(text) > 127) = '~';  % dropped below either way; regexprep refuses invalid UTF-8
  text = regexprep(lower(text), '<[^<>]+>', ' ');
  text = regexprep(text, '[0-9]+', 'number');
  text = regexprep(text, 'https?://\S*', 'httpaddr');
  text = regexprep(text, '(?<!\S)\S+@\S+', 'emailaddr');
  text = regexprep(text, '\$+', 'dollar');

  % A tab is no delimiter, so the words on its two sides fuse.
  tokens = ostrsplit(text, [' @$/#.-:&*+=[]?!(){},''">_<;%', "\r\n"], true);
  words = regexprep(tokens, '[^a-z0-9]', '');
  stems = cellfun(@porterStemmer, words, 'UniformOutput', false);
  [~, indices] = ismember(stems, getVocabList());
  word_indices = reshape(indices(indices > 0), [], 1);
end
