function __handle__ = __ngml_handle__(__tagged__)
  % Build a handle where it sees no variable but those it captures. Python has checked their names.
  for [__value__, __name__] = __tagged__.captured
    eval([__name__ " = __value__;"]);
  end
  __handle__ = eval(__tagged__.source);
end
