"""Running Octave through oct2py, its values, and reading its source."""
