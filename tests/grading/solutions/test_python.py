"""Loading and running learners' Python."""

import os
import signal
import sys
import threading

import numpy as np
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ngml.datasets import load
from ngml.errors import InputError
from ngml.grading.solutions.opening import load_functions, open_solutions
from ngml.grading.solutions.python_calling import FunctionSolution
from ngml.grading.solutions.solution import Answer, Limits
from tests.grading.solutions.test_finding import write

SCRIPT = '''\ufeffimport numpy as np, not_installed
import sys
sys.path.append("helpers")
from tools import double
from scipy import no_such_name
NOTE = """
def not_code(
"""
SCALE = [
2][0]
TABLE = {}
for k in range(3):
    TABLE[k] = k
data = np.loadtxt("ex1data1.txt")
m = len(data)
while True:
    pass
def compute_cost(x):
    open("written.txt", "w").close()
    return double(x) * SCALE + TABLE[2] + float(open("offset.txt").read())
def gradientDescent(x):
    return (x +
def normalEqn(x):
    return x / m
def featureNormalize(x):
    return not_installed.scale(x)
def warmUpExercise(x):
    x = 1
return x
def computeCostMulti(x):
    raise NotImplementedError
'''.replace("\n", "\r\n")

UNRULY = """import os, subprocess, sys
import numpy as np
def sigmoid(how):
    if how == "loop":
        while True: pass
    if how == "exit": exit()
    if how == "input": input()
    if how == "crash": os._exit(3)
    if how == "memory": return np.ones(10**9)
    if how == "text": return "done"
    if how == "child":
        return subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"]).pid
    while how == "print":
        print("x" * 1000)
    os.write(1, b"chatter\\n")
    return os.getpid()
"""


def answer(solutions, name, *args, exercise=1):
    return solutions.find(exercise, name).run([args], 1)[0]


def test_a_script_gives_its_functions_and_each_fault_costs_one(tmp_path):
    tools = "import not_installed\ndef double(x):\n    return 2 * x\nraise SystemExit\n"
    write(tmp_path, {"ex1.py": SCRIPT, "helpers/tools.py": tools, "offset.txt": "0.5"})
    before = set(tmp_path.rglob("*"))
    with open_solutions(tmp_path) as solutions:
        assert answer(solutions, "computeCost", 1) == Answer((6.5,))
        assert answer(solutions, "computeCostMulti", 1) == Answer(todo=True)
        for name, message in {
            "gradientDescent": "syntax error: '(' was never closed (ex1.py, line 22)",
            "normalEqn": "uses m, a variable of the script around it (ex1.py, line 15)",
            "featureNormalize": "No module named 'not_installed' (ex1.py, line 1)",
            "warmUpExercise": "'return' outside function (ex1.py, line 29)",
        }.items():
            assert message in answer(solutions, name, 1).error
    assert set(tmp_path.rglob("*")) == before


def test_a_notebook_gives_its_latest_definitions(tmp_path):
    cells = [
        "%matplotlib inline\n!ls\nfrom matplotlib import pyplot as plt",
        "def computeCost(x):\n    return 1\ndef normalEqn(x):\n    return 1",
        "%%time\ndef computeCost(x):\n    plt.plot(x); plt.show()\n    return 2",
        "this is broken(",
        "def normalEqn(x):\n    return 1 +",
        "def gradientDescent(x):\n    return normalEqn(x)\ndef warmUpExercise():\n    1 / 0",
    ]
    with open_solutions(write(tmp_path, {"a.ipynb": cells}) / "a.ipynb") as solutions:
        assert answer(solutions, "computeCost", 1).outputs == (2,)
        for name in ("normalEqn", "gradientDescent"):
            assert answer(solutions, name, 1).error.endswith("(a.ipynb, cell 5, line 2)")
        assert answer(solutions, "warmUpExercise").error.endswith("zero (a.ipynb, cell 6, line 4)")


def test_unruly_code_costs_its_own_call(tmp_path):
    messages = {
        "exit": "called exit() instead of returning (ex2.py, line 6)",
        "input": "called input()",
        "crash": "crashed",
        "text": "returned text",
        "print": "printed more than",
    } | ({"memory": "out of memory"} if sys.platform == "linux" else {})
    with open_solutions(write(tmp_path, {"ex2.py": UNRULY})) as solutions:
        for how, message in messages.items():
            bad, good = solutions.find(2, "sigmoid").run([(how,), ("",)], 1)
            assert message in bad.error
            assert good.outputs


def test_a_hang_is_placed_and_ends_the_run(tmp_path):
    with open_solutions(write(tmp_path / "é", {"ex2.py": UNRULY}), Limits(0.3)) as solutions:
        sigmoid = solutions.find(2, "sigmoid")
        good, hung, untried = sigmoid.run([("",), ("loop",), ("",)], 1)
        assert good.outputs
        assert hung == untried
        assert hung.error == "it did not finish in 0.3 s: is a loop endless? (ex2.py, line 5)"
        worker = sigmoid.run([("",)], 1)
        assert sigmoid.run([("loop",)], 1) == [hung]
        assert sigmoid.run([("",)], 1) == worker  # the same process: the loop was not run again


def test_ctrl_c_leaves_no_process(tmp_path):
    processes = []

    def grade():
        with open_solutions(write(tmp_path, {"ex2.py": UNRULY})) as solutions:
            sigmoid = solutions.find(2, "sigmoid")
            for each in sigmoid.run([("",), ("child",)], 1):
                processes.append(psutil.Process(int(each.outputs[0])))
            threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
            sigmoid.run([("loop",)], 1)

    with pytest.raises(KeyboardInterrupt):
        grade()
    _, left = psutil.wait_procs(processes, timeout=1)
    assert len(processes) == 2
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in left)


def test_the_vocabulary_is_supplied(tmp_path):
    source = """from ngml.ex6 import getVocabList
with open("vocab.txt") as file:
    WORDS = [line.split()[1] for line in file]
def processEmail(word):
    return [WORDS.index(word), getVocabList().index(word)]
"""
    word = load("vocab", practice=True).words[7]
    with open_solutions(write(tmp_path, {"ex6.py": source})) as solutions:
        assert answer(solutions, "processEmail", word, exercise=6).outputs[0].tolist() == [7, 7]


def test_a_function_object_gets_copies_and_columns():
    def shift(X, theta):
        theta += 1
        return X, theta, None

    X, theta = np.eye(2), np.zeros(2)
    (got,) = FunctionSolution(shift).run([(X, theta)], 2, columns=True)
    assert [output.shape for output in got.outputs] == [(2, 2), (2, 1)]
    assert got.changed == (1,)
    assert not theta.any()
    assert "test_python.py, line" in FunctionSolution(shift).run([(X, "")], 1)[0].error


def test_functions_load_in_this_process(tmp_path):
    tree = {
        "ex1.py": "from lib.own import *\ndef compute_cost(): return one()\ndef normalEqn(:\n",
        "lib/own.py": "one = lambda: 1\n",
    }
    functions = load_functions(write(tmp_path, tree), 1)
    assert functions["computeCost"]() == 1
    with pytest.raises(InputError, match=r"ex1\.py, line 3"):
        functions["normalEqn"]()
    assert load_functions(tmp_path, 2) == {}


@given(st.text("ab ()[]:=%!#@\n\t,.1"))
def test_nonsense_in_one_function_spares_its_neighbours(tmp_path_factory, nonsense):
    source = (
        f"def computeCost(): return 1\ndef other():\n {nonsense}\n\ndef normalEqn(): return 2\n"
    )
    functions = load_functions(write(tmp_path_factory.mktemp("work"), {"ex1.py": source}), 1)
    assert (functions["computeCost"](), functions["normalEqn"]()) == (1, 2)
