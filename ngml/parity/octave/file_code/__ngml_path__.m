function [name, both] = __ngml_path__(name, use)
  % Log a use of a file, and return the name to use in its place. file_watch.py lists the uses.
  % A cell of names gives a cell. What is no name, such as a file's number, is left alone.
  % Under a mirror, both is the original and the place of its copy.
  both = {};
  if iscell(name)
    name = cellfun(@(each) __ngml_path__(each, use), name, "UniformOutput", false);
    return
  end
  if isempty(getenv("NGML_FILE_LOG")) || ! (ischar(name) && isrow(name)) || isempty(name)
    return
  end

  file = tilde_expand(name);
  if ! is_absolute_filename(file)
    file = [pwd() "/" file];  % with any "..", since a link before it decides where it leads
  end
  if filesep() != "/"
    file(file == filesep()) = "/";
  end
  if ! isempty(getenv("NGML_MIRROR"))
    [file, moved, both] = __ngml_redirect__(file, use);
    name = ifelse(moved, file, name);
  end

  if strcmp(use, "read") && ! builtin("exist", file, "file")
    found = builtin("file_in_loadpath", name);  % where Octave looks next
    if ! isempty(found) && ! is_absolute_filename(name)
      instead = __ngml_path__(found, "read");
      name = ifelse(strcmp(instead, found), name, instead);
    end
  elseif ! strcmp(use, "look")
    note(use, file);
  end
end

function note(use, file)
  stack = dbstack();
  if ! any(strcmp({stack.name}, "pkg"))  % a package counts as Octave's own library
    home = strrep(OCTAVE_HOME(), filesep(), "/");
    for folder = {[getenv("NGML_SESSION") "/"], [home "/share/octave/"]}
      if any(use(1) == "re") && strncmp(file, folder{1}, numel(folder{1}))
        return
      end
    end
    log_file = builtin("fopen", getenv("NGML_FILE_LOG"), "a");
    [details, missing] = builtin("stat", file);
    if strcmp(use, "append") && ! missing
      fwrite(log_file, [sprintf("k%20d", details.size), file, "\0"]);
    end
    fwrite(log_file, [ifelse(any(use(1) == "re"), use(1), "w"), file, "\0"]);
    fclose(log_file);
  end
end
