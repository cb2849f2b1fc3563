function vocabList = getVocabList()
  % The stems that the spam classifier knows (ex6): a 1899 x 1 cell, from vocab.txt.
  fields = textscan(fileread(dataFile('vocab.txt')), '%d %s');
  vocabList = fields{2};
end
