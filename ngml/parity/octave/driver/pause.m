function pause(varargin)
  % Nobody is watching, so go straight on.
end
