function file_contents = readFile(filename)
  % The text of a file, as one row (ex6). A name that is no file is sought in the course data.
  if ~isfile(filename)
    filename = dataFile(filename);
  end
  file_contents = fileread(filename);
end
