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
from ngml.grading.conventions.signatures import Signature
from ngml.grading.solutions.opening import open_solutions
from ngml.grading.solutions.python_calling import FunctionSolution
from ngml.grading.solutions.python_loading import load_function
from ngml.grading.solutions.python_statements import read_statements
from ngml.grading.solutions.solution import Answer, Limits
from tests.grading.solutions.test_finding import write
from tests.shared import posix_only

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
    return solutions.copies(exercise)[name][0].run([args], 1)[0]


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
            bad, good = solutions.copies(2)["sigmoid"][0].run([(how,), ("",)], 1)
            assert message in bad.error
            assert good.outputs


def test_a_hang_is_placed_and_ends_the_run(tmp_path):
    with open_solutions(write(tmp_path / "é", {"ex2.py": UNRULY}), Limits(0.3)) as solutions:
        sigmoid = solutions.copies(2)["sigmoid"][0]
        good, hung, untried = sigmoid.run([("",), ("loop",), ("",)], 1)
        assert good.outputs
        assert hung == untried
        assert hung.error == "it did not finish in 0.3 s: is a loop endless? (ex2.py, line 5)"
        worker = sigmoid.run([("",)], 1)
        assert sigmoid.run([("loop",)], 1) == [hung]
        assert sigmoid.run([("",)], 1) == worker  # the same process: the loop was not run again


@posix_only
def test_ctrl_c_leaves_no_process(tmp_path):
    processes = []

    def grade():
        with open_solutions(write(tmp_path, {"ex2.py": UNRULY})) as solutions:
            sigmoid = solutions.copies(2)["sigmoid"][0]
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


def test_a_function_object_gets_copies():
    def shift(X, theta):
        theta += 1
        return X, theta, None

    X, theta = np.eye(2), np.zeros(2)
    solution = FunctionSolution(shift, Signature("shift", ("X", "theta")))
    good, bad = solution.run([(X, theta), (X, "")], 2)
    assert [output.shape for output in good.outputs] == [(2, 2), (2,)]
    assert good.changed == (1,)
    assert not theta.any()
    assert "test_python.py, line" in bad.error
    assert bad.code == "theta += 1"


def test_a_star_import_loads_from_a_package(tmp_path):
    tree = {
        "ex1.py": "from lib.own import *\ndef compute_cost(): return one()\n",
        "lib/own.py": "one = lambda: 1\n",
    }
    assert load_function(write(tmp_path, tree) / "ex1.py", 1)() == 1


@pytest.mark.parametrize("graded", [".", "ex3"])
def test_a_module_is_found_in_a_sibling_folder(tmp_path, graded):
    tree = {
        "ex2/tools.py": "def one(): return 1\n",
        "ex3/oneVsAll.py": "from Tools import one\ndef oneVsAll(): return one()\n",
        "ex3/ex3.py": "import sys\nsys.path.append('../ex2')\n" * (graded == "ex3"),
    }
    with open_solutions(write(tmp_path, tree) / graded) as solutions:
        assert answer(solutions, "oneVsAll", exercise=3) == Answer((1,))


def test_a_folder_is_a_package_though_it_holds_a_script_of_its_name(tmp_path):
    tree = {
        "ex2/ex2.py": "",
        "ex2/tools.py": "def one(): return 1\n",
        "ex3/oneVsAll.py": "from ex2.tools import one\ndef oneVsAll(): return one()\n",
        "ex3/ex3.py": "import sys\nsys.path.append('../ex2')\n",
    }
    with open_solutions(write(tmp_path, tree)) as solutions:
        assert answer(solutions, "oneVsAll", exercise=3) == Answer((1,))


DATED = """import numpy as np
from scipy.optimize import minimize
from string import lower
def computeCost(x):
\tprint "cost: %d" % (
\t    x), lower("A")  # a comment
        if x: print x; print; print(x, end="")
\treturn np.float(sum([0] + range(3)) + len(xrange(x)))
def normalEqn(x):
    history = np.zeros(2)
    history[0], _ = np.full((1, 1), x), 0
    history[1] += np.ones(1)
    return float(history[None] @ history[:, None])
def gradientDescent(x):
    return minimize(lambda t: (t[0] - x) ** 2, np.zeros((1, 1))).x.round(3)
def featureNormalize(x):
    return float(np.ones(x))
"""


def test_code_for_python_2_and_older_libraries_runs(tmp_path):
    with open_solutions(write(tmp_path, {"ex1.py": DATED})) as solutions:
        assert answer(solutions, "computeCost", 2) == Answer((5,))
        assert answer(solutions, "normalEqn", 2).outputs == (5,)
        assert answer(solutions, "gradientDescent", 2).outputs == ([2],)
        assert answer(solutions, "featureNormalize", 2).error.endswith("(ex1.py, line 17)")


@given(st.text("ab ()[]:=%!#@\n\t,.1"))
def test_nonsense_in_one_function_spares_its_neighbours(tmp_path_factory, nonsense):
    source = (
        f"def computeCost(): return 1\ndef other():\n {nonsense}\n\ndef normalEqn(): return 2\n"
    )
    file = write(tmp_path_factory.mktemp("work"), {"ex1.py": source}) / "ex1.py"
    places = {each.defines: at for at, each in enumerate(read_statements(file))}
    assert [load_function(file, places[name])() for name in ("computeCost", "normalEqn")] == [1, 2]
