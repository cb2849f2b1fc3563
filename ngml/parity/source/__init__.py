"""Reading Octave and MATLAB source, without running it.

tokens       the words, numbers, strings and signs of a text
tree         statements and expressions, and the walk over them
expression_parser, parser
             from a text to its tree and its functions
printing     from an expression back to its text
flow         a function's basic blocks and assignments, and inserting code at them
values       which values are made from which, as a `graph`, with the help of `library`
indices      from that, which arguments and results are indices, and which have free signs
"""
