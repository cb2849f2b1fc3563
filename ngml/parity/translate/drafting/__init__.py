"""From Octave's tree to Python's text.

variables, comments, rewriting, guessing
            what the source alone says of a function
evidence    what a run says of it, and what its callers need to know
scope       the state of one function's translation
parameters  the types that it starts from
arguments, calls, lambdas, expressions, copying, parts, assignments, loops, statements, framing,
functions   the translation, from the inside out
project, module
            many functions; their file
"""
