function [kind, sigma] = recogniseKernel(kernel)
  % Tell from a handle's text whether it is 'linear', 'gaussian' (with its sigma) or 'other'.
  % The whole text must match, so that 2 * gaussianKernel(...), say, counts as 'other'.
  text = strrep(func2str(kernel), ' ', '');
  kind = 'other';
  sigma = NaN;
  if regexp(text, '^(@?linearKernel|@\((\w+),(\w+)\)linearKernel\(\2,\3\))$', 'once')
    kind = 'linear';
    return;
  end

  parts = regexp(text, '^@\((\w+),(\w+)\)gaussianKernel\(\1,\2,([\w.+-]+)\)$', 'tokens', 'once');
  if ~isempty(parts)  % sigma may be a captured variable or a number
    captured = functions(kernel).workspace{1};
    if isfield(captured, parts{3})
      sigma = captured.(parts{3});
    else
      sigma = str2double(parts{3});
    end
    if ~isnan(sigma)
      kind = 'gaussian';
    end
  end
end
