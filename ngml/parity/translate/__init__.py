"""From Octave source to NumPy source, with each function proved.

values      what is known of a value, and the Python for operators and subscripts
library     Octave's built-in functions, as one table
helpers     the few functions that are copied into a translation
drafting    from the tree of a function to its Python, and from functions to a file
observing   what a run of the script shows of each function
proving     the whole job: observe, draft, compare; `verdicts` reports on it
"""
