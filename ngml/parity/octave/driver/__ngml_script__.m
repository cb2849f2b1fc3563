function variables = __ngml_script__(file, names)
  % Run a script in the base workspace, where its "clear" harms nothing, and return its variables.
  mlock();
  unwind_protect
    source(file, "base");
    defined = evalin("base", "who()");
    if nargin < 2
      names = defined(! strcmp(defined, "ans"));
    end
    variables = struct();
    for k = 1:numel(names)
      if ! any(strcmp(names{k}, defined))
        error("ngml:undefined-variable", "%s did not set a variable '%s'", file, names{k});
      end
      variables.(names{k}) = evalin("base", [names{k} ";"]);
    end
  unwind_protect_cleanup
    evalin("base", "clear('-variables');");
  end_unwind_protect
end
