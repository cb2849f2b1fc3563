function state = __ngml_generators__()
  % The state of every random generator, the old "seed" kind included.
  state = [rand("state"); randn("state"); rande("state"); randg("state"); randp("state");
           double(typecast([rand("seed"), randn("seed")], "uint32"))(:)];
end
