function kinds = letterKinds(word)
  % 'v' for each vowel of a word and 'c' for each consonant. y is a vowel after a consonant.
  kinds = word;
  kinds(:) = 'c';
  kinds(any(word(:)' == ('aeiou')', 1)) = 'v';
  for k = 1 + find(word(2:end) == 'y')
    if kinds(k - 1) == 'c'
      kinds(k) = 'v';
    end
  end
end
