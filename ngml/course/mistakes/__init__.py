"""Known mistakes: small wrong variants of the course's functions, each with its explanation.

The parity cases must catch every one, which shows that they can fail.
"""

from ngml.course.mistakes import clusters, costs, network, ratings, regression, spam
from ngml.course.mistakes.mistake import Mistake

MISTAKES: tuple[Mistake, ...] = tuple(
    mistake
    for module in (regression, costs, network, spam, clusters, ratings)
    for mistake in module.MISTAKES
)
