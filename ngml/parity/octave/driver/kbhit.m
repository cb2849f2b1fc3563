function varargout = kbhit(varargin)
  error("ngml:interactive", "kbhit waits for a person, and this Octave runs unattended");
end
