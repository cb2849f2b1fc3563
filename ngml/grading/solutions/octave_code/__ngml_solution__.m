function [outputs, failure] = __ngml_solution__(folder, name, wanted, varargin)
  % Call a learner's function in its folder, for as many of the wanted outputs as it sets.
  mlock();  % outlive "clear all"
  outputs = {};
  failure = [];
  back = cd(folder);
  try
    declared = nargout(name);
    if declared >= 0
      wanted = min(wanted, declared);
    end
    outputs = outputs_set(name, wanted, varargin);
  catch problem
    stack = problem.stack;
    failure = struct("message", problem.message, "identifier", problem.identifier, ...
                     "files", {{stack.file}}, "lines", {{stack.line}});
  end
  cd(back);
  fclose("all");
end

function outputs = outputs_set(name, count, args)
  outputs = cell(1, count);
  try
    if count == 0
      feval(name, args{:});
    elseif count == 1
      value = feval(name, args{:});
      outputs = {value};
    else
      [outputs{:}] = feval(name, args{:});
    end
  catch problem
    if count < 2 || isempty(strfind(problem.message, "undefined in return list"))
      rethrow(problem);
    end
    outputs = outputs_set(name, count - 1, args);
  end
end
