"""Finding a learner's functions, and running them.

    with open_solutions("homework") as solutions:
        answers = solutions.find(1, "computeCost").run([(X, y, theta)], outputs=1)

opening             `open_solutions` and `load_functions`: start here
files               the files of a tree that may hold work, and their text
finding             the graded functions in them, and the copy to grade
which_exercise      the exercise that a file is for
solution            what a function found looks like to the grader, and what it answers
workspace           private copies of the learner's folders
octave, python      a solution in each language, run in another process
python_worker       what that process does for Python
python_statements   a file or notebook as statements, whatever syntax errors it has
python_loading      running only the statements that a function needs
python_calling      one call, and what went wrong in plain words
"""
