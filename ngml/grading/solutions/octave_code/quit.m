function quit(varargin)
  error("ngml:exit", "it called exit instead of returning");
end
