function W = debugInitializeWeights(fan_out, fan_in)
  % Repeatable weights sin(1) / 10, sin(2) / 10, ..., filled by columns (ex4).
  % W: fan_out x (fan_in+1).
  W = reshape(sin(1:fan_out * (fan_in + 1)), fan_out, fan_in + 1) / 10;
end
