"""Parity with no tests written: run a script, keep some of its calls, and replay them on a port.

check         `check_script`, which joins the rest: start here
mirror        a private copy of the script's folder
probes        code put into its functions, to record their calls
octave_code   the Octave functions that the probes call
capture       running the script, and reading what was recorded
port          the Python side, in a child process
replay        one function's calls, made on its port
forms         the ways in which a port may want its arguments
results       the verdicts as a table and as JSON
"""
