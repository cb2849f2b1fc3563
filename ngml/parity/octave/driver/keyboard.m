function varargout = keyboard(varargin)
  error("ngml:interactive", "keyboard waits for a person, and this Octave runs unattended");
end
