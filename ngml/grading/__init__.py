"""The offline grader, and what else a learner works with.

grader          `grade_path` and `grade`: start here
solutions/      finds a learner's functions, and runs them within limits
trials, draws   what each function is tried on, and how near it must come
vocabulary      the word list that both sides of `processEmail` read
outputs         comparing outputs in whatever form they come
judge           the verdict on a part; `svm_search` gives that on `dataset3Params`
explain         what a failure says; `notation` writes its values as code
results         verdicts as text, JSON and HTML
gradebook       a whole class, as CSV
watch           waiting for the next save
starters/       the files that a learner begins with
supplied        the helpers in them that call a learner's functions
own_run         an exercise's script on those functions; `own_functions` fits them in
"""
