function file = __ngml_drive__(file, direction, windows = filesep() != "/")
  % Turn a full path's drive into the folder that stands for it in the mirror, or back.
  % C:/a is /C/a, and //server/share/a is /UNC/server/share/a, as in mirror.py.
  if ! windows || numel(file) < 2
    return
  elseif strcmp(direction, "from folder")
    if strncmp(file, "/UNC/", 5)
      file = ["/" file(5:end)];
    else
      file = [file(2) ":/" file(4:end)];
    end
  elseif file(2) == ":"
    file = ["/" upper(file(1)) file(3:end)];
  elseif file(2) == "/"
    file = ["/UNC" file(2:end)];
  end
end
