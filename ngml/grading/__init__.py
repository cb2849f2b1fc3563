"""The offline grader.

solutions   finds a learner's functions, and runs them within limits
starters    the files that a learner begins with
supplied    the helpers that call a learner's functions
own_run     an exercise script on those functions
trials      what each function is tried on, and how near it must come; `draws` has the inputs
judge       the verdict on a part; `search` is that on `dataset3Params`
explain     what a failure says
grader      `grade_path` and `grade`
results     verdicts as text, JSON and HTML
gradebook   a whole class, as CSV
"""
