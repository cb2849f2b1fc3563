function seconds = fastestCall(name, args, nout, rounds)
  % The least time of a call, from loops long enough that reading the clock does not count.
  f = str2func(name);
  out = cell(1, nout);
  started = tic();
  [out{:}] = f(args{:});
  calls = max(1, min(rounds, floor(0.05 / toc(started))));
  seconds = Inf;
  for attempt = 1:3
    started = tic();
    for k = 1:calls
      [out{:}] = f(args{:});
    end
    seconds = min(seconds, toc(started) / calls);
  end
end
