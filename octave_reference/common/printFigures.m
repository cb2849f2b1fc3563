function printFigures(figures)
  % Print a script's results, one a line. figures: a struct of numbers, vectors and word lists.
  for [value, name] = figures
    if ~iscellstr(value)
      value = arrayfun(@(x) sprintf('%.9g', x), value, 'UniformOutput', false);
    end
    printf('%-28s %s\n', strrep(name, '_', ' '), strjoin(value(:)', ', '));
  end
end
