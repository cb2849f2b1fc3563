"""The table of cases: one record for each course function, under the first exercise that has it.

Parity, the gradient checks and the signature checks all read this table, so a new function gets
them all by getting a record.
"""

from ngml.course.case import Case
from ngml.course.cases import ex1, ex2, ex3, ex4, ex5, ex6, ex7, ex8

CASES: tuple[Case, ...] = tuple(
    case for module in (ex1, ex2, ex3, ex4, ex5, ex6, ex7, ex8) for case in module.CASES
)
