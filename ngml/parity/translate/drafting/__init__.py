"""From Octave's tree to Python's text.

variables, comments, rewriting, guessing
            what the source alone says of a function
evidence    what a run says of it, and what its callers need to know
scope       the state of one function's translation
handles, calls, expressions, assignments, statements, functions
            the translation, from the inside out
project, module
            many functions; their file
"""
