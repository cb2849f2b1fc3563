"""Finding a learner's functions, and running them.

    with open_solutions("homework") as solutions:
        answers = solutions.find(1, "computeCost").run([(X, y, theta)], outputs=1)

files        the files of a tree that may hold work
finding      the graded functions in them, and the copy to grade
belonging    the exercise that a file is for
tree         `open_solutions` and `load_functions`
solution     what a function found looks like to the grader, and what it answers
statements   a Python file or notebook as statements, whatever syntax errors it has
loading      running only the statements that a function needs
calling      one call of a Python function, and what went wrong in plain words
python       the child process that makes those calls; `worker` is its program
octave       the same for Octave
workspace    private copies of the learner's folders
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ngml.grading.solutions.calling import from_function as from_function
    from ngml.grading.solutions.solution import Answer as Answer
    from ngml.grading.solutions.solution import Limits as Limits
    from ngml.grading.solutions.solution import Solution as Solution
    from ngml.grading.solutions.tree import Solutions as Solutions
    from ngml.grading.solutions.tree import load_functions as load_functions
    from ngml.grading.solutions.tree import open_solutions as open_solutions

# Names load on first use, so that the worker starts without the table of cases.
_MODULE_OF = {
    "from_function": "calling",
    **dict.fromkeys(("Answer", "Limits", "Solution"), "solution"),
    **dict.fromkeys(("Solutions", "load_functions", "open_solutions"), "tree"),
}
__all__ = sorted(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)
