function varargout = system(varargin)
  % A shell finds its own files. All that we can do is replace the full paths that a command spells.
  if nargin > 0 && ischar(varargin{1}) && ! isempty(getenv("NGML_MIRROR"))
    command = ascii = varargin{1};
    ascii(ascii > 127) = "x";  % regexp refuses what is not UTF-8
    pattern = '(?<=")/[^"$]+(?=")|(?<='')/[^'']+(?='')|(?<![^\s<>=])~?/[^\s<>;|&)"''$\\]+';
    if filesep() != "/"  % in cmd.exe, /s is an option
      pattern = '(?<=")[A-Za-z]:[/\\][^"%]+(?=")|(?<![^\s<>=])[A-Za-z]:[/\\][^\s<>;|&)"%]+';
    end
    [starts, ends] = regexp(ascii, pattern);
    for k = numel(starts):-1:1
      written = ! isempty(regexp(ascii(1:starts(k) - 1), '>\s*["'']?$', "once"));
      instead = redirected(command(starts(k):ends(k)), written);
      instead(instead == "/") = filesep();
      command = [command(1:starts(k) - 1), instead, command(ends(k) + 1:end)];
    end
    varargin{1} = command;
  end
  [varargout{1:nargout}] = builtin("system", varargin{:});
end

function instead = redirected(name, written)
  root = getenv("NGML_MIRROR");
  if strncmp(name, root, numel(root)) || strncmp(name, "/dev/", 5)
    instead = name;
    return
  end
  instead = __ngml_path__(name, ifelse(written, "append", "look"));
  slash = find(name == "/" | name == filesep(), 1, "last");
  if strcmp(instead, name) && slash > 1 + 2 * (filesep() != "/") ...
     && isempty(builtin("stat", name))  % new, or a pattern
    instead = [redirected(name(1:slash - 1), false), name(slash:end)];
  end
end
