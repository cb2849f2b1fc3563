"""Python expressions for Octave's values.

A scalar is a number, a row or a column is a flat array, and any other matrix has two axes. Which
of these a value is, and which way a vector lies, is settled when translating and not when running.
The code for a matrix holds for every shape, so a value in doubt is made a matrix.
"""
