function values = __ngml_unpack__(values)
  % Turn the tagged structs within a cell into the function handles that they describe.
  nested = cellfun("isclass", values, "cell") | cellfun("isclass", values, "struct");
  for k = find(nested(:))'
    if iscell(values{k})
      values{k} = __ngml_unpack__(values{k});
    else
      values{k} = __ngml_map_fields__(@__ngml_unpack__, values{k});
      if isfield(values{k}, "__ngml_kind__")
        values{k} = __ngml_handle__(values{k});
      end
    end
  end
end
