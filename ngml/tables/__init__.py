"""The one reader of tables, for users' files and the course's.

    text       bytes as text, and text as records of cells
    notation   how numbers are written, and when that is in doubt
    header     which line names the columns
    layout     `sniff` joins those three, and says how to read a file

A `Layout` is a plain value, and all that a reader needs to know:

    matrix     a small table of numbers, as an array; it does not load pandas
    reading    any table, as a DataFrame
    chunks     a large one, a few rows at a time
    cells      a DataFrame's column as numbers or as labels
"""
