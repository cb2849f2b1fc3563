function file = dataFile(name)
  % The path of a course data file (all exercises). Searches the folder that NGML_DATA names,
  % then ex_data next to octave_reference, each with its subfolders, nearest first.
  project = fileparts(fileparts(fileparts(mfilename('fullpath'))));
  for root = {getenv('NGML_DATA'), fullfile(project, 'ex_data')}
    queue = root(isfolder(root));
    while ~isempty(queue)
      file = [queue{1}, filesep, name];
      if isfile(file)
        return;
      end
      entries = readdir(queue{1})';
      entries = strcat({[queue{1}, filesep]}, entries(~strncmp(entries, '.', 1)));
      queue = [queue(2:end), entries(isfolder(entries))];
    end
  end
  error('ngml:missingData', ...
        'cannot find %s: fetch it with `ngml data`, and set NGML_DATA to its folder', name);
end
