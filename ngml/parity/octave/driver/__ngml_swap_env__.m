function old = __ngml_swap_env__(new)
  % Set the environment variables in a struct, and return what they were. Empty means unset.
  old = struct();
  for [value, name] = new
    old.(name) = getenv(name);
    if isempty(value)
      unsetenv(name);
    else
      setenv(name, value);
    end
  end
end
