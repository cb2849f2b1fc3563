function data = loadData(name)
  % Load a course data file as doubles (all exercises): a matrix from a .txt file, and a
  % struct of the variables from a .mat file, whose integers would saturate in arithmetic.
  data = load(dataFile(name));
  if isstruct(data)
    data = structfun(@double, data, 'UniformOutput', false);
  end
end
