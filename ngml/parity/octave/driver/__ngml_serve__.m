function __ngml_serve__()
  % Make the calls in the session's request file, and save what came of each in its reply file.
  % A call is a cell: the function, then its arguments. The outputs of all share one flat cell.
  mlock();  % outlive "clear all"
  home = getenv("NGML_SESSION");
  request = load("-binary", [home "/request"]);
  __ngml_enter__(request.view, [home "/work"]);
  old_env = __ngml_swap_env__(request.view.env);

  count = numel(request.calls);
  last = cumsum(request.nouts);
  outputs = cell(1, last(end));
  failures = warnings = cell(1, count);
  seconds = zeros(1, count);
  for k = 1:count
    printf("\036ngml %d\037\n", k);  % tells Python which call to time, and to blame
    fflush(1);
    call = request.calls{k};
    nout = request.nouts(k);
    lastwarn("");
    started = tic();
    try
      if request.has_handles
        call = __ngml_unpack__(call);
      end
      if request.seeds(k) >= 0
        rand("state", request.seeds(k));
      end
      started = tic();
      if nout == 0
        feval(call{:});
      elseif nout == 1
        value = feval(call{:});
        outputs{last(k)} = value;
      else
        [outputs{last(k) - nout + 1:last(k)}] = feval(call{:});
      end
      seconds(k) = toc(started);
    catch problem
      seconds(k) = toc(started);
      stack = problem.stack;
      failures{k} = struct("message", problem.message, "identifier", problem.identifier, ...
                           "files", {{stack.file}}, "lines", {{stack.line}});
    end
    warnings{k} = lastwarn();
  end
  printf("\036ngml 0\037\n");
  fflush(1);

  __ngml_swap_env__(old_env);
  outputs = __ngml_pack__(outputs);
  save("-binary", [home "/reply"], "outputs", "failures", "warnings", "seconds");
end
