function __ngml_start__()
  % Prepare a new Octave for unattended work.
  crash_dumps_octave_core(false);
  confirm_recursive_rmdir(false);
  max_recursion_depth(256);  % Octave's own limit; oct2py's higher one can overflow the stack
  warning("off", "Octave:shadowed-function");

  % octave_kernel's stand-ins for pause and input wait for an answer, and would hide ours.
  folders = ostrsplit(path(), pathsep());
  rmpath(folders{! cellfun("isempty", regexp(folders, '[\\/]octave_kernel$'))});
end
