function varargout = input(varargin)
  error("ngml:interactive", "input waits for a person, and this Octave runs unattended");
end
