function useExercise(name)
  % Put an exercise's folder, such as 'ex2', first on the path, and common/ second.
  common = fileparts(mfilename('fullpath'));
  root = fileparts(common);
  folder = fullfile(root, name);
  addpath(folder, common);
  % The current folder outranks the path, and these two hold different functions named predict.
  if any(is_same_file(pwd(), {common, fullfile(root, 'ex2')}))
    cd(folder);
  end
end
