"""The course's functions, one topic a file. Nothing here prints, plots or reads."""
