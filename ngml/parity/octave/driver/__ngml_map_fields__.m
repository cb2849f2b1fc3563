function s = __ngml_map_fields__(convert, s)
  % Pass the values of each field of a struct or struct array, as a cell, through convert.
  if ! isempty(s)
    for name = __fieldnames__(s)(:)'
      values = convert({s.(name{1})});
      [s.(name{1})] = values{:};
    end
  end
end
