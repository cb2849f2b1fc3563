function [file, moved, both] = __ngml_redirect__(file, use)
  % Return the file that stands for a full path under the mirror, and whether it is another.
  % both is the original and the place of its copy.
  % The mirror lies over the user's files: a copy hides its original, and a change makes a copy.
  root = getenv("NGML_MIRROR");
  plain = followed(file);
  original = file;
  if lies_in(file, root)
    original = __ngml_drive__(file(numel(root) + 1:end), "from folder");
  elseif lies_in(plain, root)
    original = __ngml_drive__(plain(numel(root) + 1:end), "from folder");
  end
  [copy, original, copied] = copy_of(original);
  both = {original, copy};
  kind = kind_of(original);
  if strcmp(kind, "device") || lies_in(original, folder_of(root)) ...
     || lies_in(original, getenv("NGML_SESSION"))
    file = original;
  elseif any(strcmp(use, {"write", "append", "delete"}))
    take_over(original, copy, use);
    file = copy;
    if ! copied && strcmp(copy(end - 1:end), ".m") && strcmp(kind_of(folder_of(copy)), "folder")
      builtin("addpath", folder_of(copy));  % cd and addpath lead to the original folder
    end
  elseif is_taken(original) || (! isempty(kind_of(copy)) && (copied || ! strcmp(kind, "folder")))
    file = copy;
  else
    file = original;
  end
  % A name that leads nowhere stays as it is, for Octave to search its path or to report.
  nowhere = ! strcmp(file, copy) && isempty([kind, kind_of(plain)]);
  moved = ! nowhere && ! strcmp(followed(file), plain);
end

function [copy, original, copied] = copy_of(name)
  % Return where a user's file has its copy, its real path, and whether its folder was copied.
  [folder, last] = folder_of(name);
  if ! any(strcmp(last, {"", ".", ".."}))
    original = joined(followed(folder), last);
    [copy, copied] = placed(original);
    if strcmp(kind_of(copy), "file")  % a link to a file keeps its own name
      return
    end
  end
  original = followed(name);
  [copy, copied] = placed(original);
end

function [copy, copied] = placed(original)
  persistent places = __ngml_entries__([getenv("NGML_MIRROR") ".places"], 0);
  for k = 1:2:numel(places)
    copied = lies_in(original, places{k});
    if copied
      copy = [places{k + 1}, original(numel(places{k}) + 1:end)];
      return
    end
  end
  copied = false;
  copy = [getenv("NGML_MIRROR"), __ngml_drive__(original, "to folder")];
end

function take_over(original, copy, use)
  % Let the copy alone speak for a file from now on, even once it is deleted.
  kind = kind_of(original);
  if is_taken(original) && ! (strcmp(use, "delete") && strcmp(kind_of(copy), "folder"))
    return
  end
  make_folder(folder_of(original), folder_of(copy));
  if strcmp(kind, "folder")
    make_folder(original, copy);
    if ! strcmp(use, "delete")
      return
    end
    for entry = builtin("readdir", original)'
      inner = {joined(original, entry{1}), joined(copy, entry{1})};
      [~, not_a_link] = builtin("readlink", inner{1});
      if not_a_link && ! any(strcmp(entry{1}, {".", ".."}))
        take_over(inner{:}, use);
      end
    end
  elseif strcmp(kind, "file") && isempty(kind_of(copy))
    __ngml_copy_bytes__(original, copy, ifelse(strcmp(use, "write"), 0, Inf));
  end
  if ! isempty(kind)
    fclose(builtin("fopen", mark_of(original), "w"));
  end
end

function make_folder(original, copy)
  % Only where the user has one, so that what would fail there fails here.
  if isempty(kind_of(copy)) && strcmp(kind_of(original), "folder") && ! is_taken(original)
    make_parents(joined(copy, "."));
  end
end

function make_parents(file)
  folder = folder_of(file);
  if isempty(kind_of(folder))
    make_parents(folder);
    builtin("__mkdir__", folder);
  end
end

function taken = is_taken(original)
  taken = ! isempty(kind_of(mark_of(original)));
end

function mark = mark_of(original)
  mark = [getenv("NGML_MIRROR") ".taken/" builtin("hash", "sha1", original)];
end

function real = followed(file, links = 0)
  % Follow links and "..", also in a path whose end does not exist.
  [real, missing] = builtin("canonicalize_file_name", file);
  if ! missing
    real(real == filesep()) = "/";
    return
  end
  [folder, last] = folder_of(file);
  if numel(folder) >= numel(file)
    real = file;
    return
  end
  folder = followed(folder, links);
  real = joined(folder, last);
  [target, not_a_link] = builtin("readlink", real);
  if strcmp(last, "..")
    real = folder_of(folder);
  elseif any(strcmp(last, {"", "."}))
    real = folder;
  elseif ! not_a_link && links < 8
    target = ifelse(is_absolute_filename(target), target, joined(folder, target));
    real = followed(target, links + 1);
  end
end

function kind = kind_of(file)
  [details, missing] = builtin("stat", file);
  if missing
    kind = "";
  elseif S_ISDIR(details.mode)
    kind = "folder";
  else
    kind = ifelse(S_ISREG(details.mode), "file", "device");
  end
end

function [folder, last] = folder_of(file)
  slashes = [0, find(file == "/")];
  folder = file(1:slashes(end) - (numel(slashes) > 2));
  last = file(slashes(end) + 1:end);
end

function file = joined(folder, name)
  file = [folder, ifelse(! isempty(folder) && folder(end) == "/", "", "/"), name];
end

function inside = lies_in(file, folder)
  inside = strncmp([file "/"], [folder "/"], numel(folder) + 1);
end
