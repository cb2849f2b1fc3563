"""Parity with no tests written: run a script, keep some of its calls, and replay them on a port.

mirror      a private copy of the script's folder
syntax      the functions in an Octave file
probes      code put into those functions, to record their calls
recording   running the script, and reading what was recorded
port        the Python side, in a process of its own; `worker` is that process
replay      one function's calls, made on its port
forms       the ways in which a port may want its arguments
verdicts    `check_script`, which joins them all
results     the verdicts as a table and as JSON
"""
