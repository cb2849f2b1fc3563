function call = __ngml_begin__(id, nout, args)
  % Count a call of function number id. Return a struct if it is to be recorded, and 0 if not.
  % Without arguments, return the counts.
  % Recorded are the first 8 calls, then ever fewer, and the first call with each of 16 shapes.
  persistent counts = [];
  persistent due = [];
  persistent spent = [];
  persistent shapes = {};
  persistent variety = [];
  persistent traced = [];
  persistent serial = 0;
  persistent known = 0;
  if nargin == 0
    call = counts;
    return
  end
  if id > known
    mlock();  % outlive "clear all"
    counts(id) = due(id) = spent(id) = traced(id) = 0;
    shapes(end + 1:id) = {struct()};
    variety(id) = 0;
    known = id;
  end

  count = ++counts(id);
  call = 0;
  wanted = count >= due(id);
  if variety(id) < 16
    shape = sprintf("%d ", nout, cellfun("size", args, 1), cellfun("numel", args));
    if ! isfield(shapes{id}, shape)
      shapes{id}.(shape) = true;
      variety(id) += 1;
      wanted = true;
    end
  end
  % A function's first call since any recorded call began also tells who calls it.
  if ! wanted && traced(id) == serial
    return
  end

  stack = dbstack(2);
  trace = struct("id", id, "count", count, "files", {{stack.file}}, "lines", {{stack.line}});
  __ngml_keep__(sprintf("trace-%d-%d", id, count), trace);
  if wanted
    due(id) = max(due(id), count + 1 + (count >= 8) * floor(count / 3));
    bytes = sizeof(args);
    if bytes <= 2^28 && (spent(id) == 0 || spent(id) + bytes <= 2^26) && sum(spent) <= 2^30
      spent(id) += bytes;
      serial++;
      call = struct("id", id, "count", count, "args", {args}, "generators", __ngml_generators__(), ...
                    "started", time());
    end
  end
  traced(id) = serial;
end
