function movieList = loadMovieList()
  % The movies' titles (ex8): a 1682 x 1 cell of UTF-8 text, from the Latin-1 movie_ids.txt.
  text = native2unicode(uint8(fileread(dataFile('movie_ids.txt'))), 'latin1');
  lines = ostrsplit(text, "\r\n", true)';
  movieList = strtrim(regexprep(lines, '^\d+ ', ''));
end
