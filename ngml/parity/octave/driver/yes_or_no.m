function varargout = yes_or_no(varargin)
  error("ngml:interactive", "yes_or_no waits for a person, and this Octave runs unattended");
end
