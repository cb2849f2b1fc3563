function exit(varargin)
  quit();
end
