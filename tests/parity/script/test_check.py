"""`ngml parity --script`, on scripts and ports as people write them."""

import re
from pathlib import Path

import pytest

from ngml.parity.script import mirror
from tests.parity.script.projects import check, contents, lay_out, run, statuses
from tests.shared import posix_only


def test_the_manuals_example(tmp_path):
    page = (Path(__file__).parents[3] / "docs/parity-script.md").read_text(encoding="utf-8")
    lay_out(tmp_path, dict(re.findall(r"```\w+\n[%#] (\S+)\n(.*?)```", page, re.DOTALL)))
    result = run(tmp_path)
    assert result.exit_code == 1
    assert re.search("✗.*", page)[0] in result.stdout
    assert re.search("(s first differs.*):", page)[1] in result.stdout
    assert "ddof=1" in result.stdout


SCRIPT = """% café
clear all; close all; clc; more off
addpath('lib'); addpath ../shared
function y = local(x), y = 2 * x; end
x = load('data.txt'); answer = input('Go on? ', 's'); pause
figure; subplot(2, 1, 1); plot(x); hold on; legend('a'); set(gca, 'x', 1); hist(x);
colormap(gray); imagesc(x); contour(x * x'); p = get(gcf, 'Position'); p(3); print -dpng a.png
local(x); fact(5); [~, b] = two(x); [a, b, c] = many(1, 2, 3); outer(x); neighbour(1);
cellfun(@shout, {'a', 'b'}, 'UniformOutput', false);
clear all
global G; G = 3; x = [1; 2; 4];
scaled(1); noisy(2); apply(@sin, 1); say(); named(x); field(struct('n', 2, 'v', x));
columns_only(x); mixed(x, x); missing(1); tidy(1); timed(1); lap(1); residual(1); residual_off(1);
for k = 1:3000, total(ones(1 + (k == 2222), 1)); end
save out.mat x; save(fullfile(fileparts(mfilename('fullpath')), 'data.txt'), 'x');
""".replace("\n", "\r\n")
FILES = {
    "run.m": SCRIPT,
    "data.txt": "1\n2\n4\n",
    "../shared/neighbour.m": "function y = neighbour(x)\n y = x + 1;\n",
    "lib/fact.m": "function r = fact(n)\nif n < 2, r = 1; return, end\nr = n * fact(n - 1);\nend",
    "two.m": "function [a, ...\n b] = two(x, ~)\n%{\nend\n%}\na = x'; b = x(end)'; % end\n",
    "many.m": "function varargout = many(varargin)\nvarargout = varargin(end:-1:1);\nendfunction",
    "outer.m": "function y = outer(x)\ny = sub(x);\n\nfunction y = sub(x)\ny = hid(x); % no end",
    "private/hid.m": "function y = hid(x), disp the-end\ny = x .^ 2; end",
    "shout.m": "function s = shout(s)\ns = [upper(s) ' end''s %'];\nend",
    "scaled.m": "function y = scaled(x)\nglobal G\ny = G * x;\nend",
    "noisy.m": "function y = noisy(n)\ny = randn(n);\nend",
    "apply.m": "function y = apply(f, x)\ny = f(x);\nend",
    "say.m": "function say\ndisp('hi')\nend",
    "named.m": "function s = named(v)\ns = inputname(1); assert(s, 'x');\nend",
    "field.m": "function y = field(s)\ny = s.v(1:s.n);\nend",
    "columns_only.m": "function y = columns_only(x)\ny = x * x';\nend",
    "mixed.m": "function y = mixed(X, t)\ny = X' * t;\nend",
    "missing.m": "function y = missing(x)\ny = x;\nend",
    "tidy.m": "function y = tidy(x)\nt = x; clear t\ny = x;\nend",
    "timed.m": "function y = timed(x)\ntic; y = 2 * x; t = toc;\nend",
    "lap.m": "function t = lap(x)\ntic; sum(1:1e5 * x); t = toc + mod(time(), 1);\nend",
    "residual.m": "function r = residual(x)\nr = norm(0.1 + 0.2 * x - 0.3);\nend",
    "residual_off.m": "function r = residual_off(x)\nr = residual(x);\nend",
    "unused.m": "function y = unused(x)\ny = x;\nend",
    "total.m": "function y = total(x)\ny = sum(x);\nend",
    "my_port.py": """
import numpy as np
print("chatter")
local = lambda x: 2 * x
neighbour = lambda x: x + 1
fact = lambda n: np.prod(range(1, n + 1))
two = lambda x: (None, x[-1])
many = lambda *args: args[::-1]
outer = sub = hid = lambda x: x**3

shout = lambda s: s.upper() + " end's %"
scaled = noisy = apply = say = named = tidy = timed = lap = lambda x: x
residual = lambda x: abs(0.1 - 0.3 + 0.2 * x)
residual_off = lambda x: 1e-6
field = lambda s: s["v"][: s["n"]]
columns_only = lambda x: x @ x.T
mixed = lambda X, t: sum(X[:, 0] * t)
total = lambda x: np.ravel(x)[0]
""",
}


@posix_only
def test_an_untidy_project(tmp_path):
    folder = tmp_path / 'Zoë\'s "work" 1'
    lay_out(folder, FILES)
    before = contents(tmp_path)
    status, rows, script = check(folder, {})
    assert script == {"ok": True, "message": ""}
    assert statuses(rows) == {
        "matching": "columns_only fact field local many mixed neighbour residual shout tidy two",
        "differing": "apply hid noisy outer residual_off say sub timed total",
        "not comparable": "lap named scaled",
        "not ported": "missing",
        "never called": "unused",
    }
    assert not any(rows[name]["innermost"] for name in ("outer", "sub"))
    assert rows["hid"]["innermost"]
    assert (rows["total"]["calls"], rows["total"]["compared"]) == (3000, 3000)
    assert "1 of 3000 calls compared differ. Call 2222" in rows["total"]["reason"]
    assert status == 1
    assert contents(tmp_path) == before


IDENTITY = {f"{name}.m": f"function y = {name}(x)\ny = x;\nend" for name in "fghk"}


@pytest.mark.parametrize(
    ("ending", "status", "message"),
    [
        ("error('boom')", 1, "boom ({}, line 2)"),
        ("try, exit(0); catch, exit(1); end", 0, "it called exit(0) ({}, line 2)"),
        ("while true, end", 1, "it ran for more than 2 s"),
    ],
)
def test_a_script_that_stops_half_way(tmp_path, ending, status, message):
    files = {**IDENTITY, "run.m": f"f(1);\n{ending}\ng(1);", "my_port.py": "f = g = float"}
    code, rows, script = check(tmp_path, files, "--timeout", "2")
    assert (code, rows["f"]["ok"], rows["g"]["status"]) == (status, True, "never called")
    assert message.format(tmp_path / "run.m") in script["message"]


def test_a_port_that_misbehaves(tmp_path):
    port = "import os\ndef f(x):\n while True: print(x)\ng = lambda x: os._exit(0)\n"
    port += "h = lambda x: 1 / 0\nk = lambda x: x * 1.0001"
    files = {**IDENTITY, "run.m": "f(1); g(1); h(1); k(1);", "my_port.py": port}
    status, rows, _ = check(tmp_path, files, "--timeout", "2", "--rtol", "1e-3")
    assert (status, rows["k"]["ok"]) == (1, True)
    assert "in time" in rows["f"]["reason"]
    assert "exited" in rows["g"]["reason"]
    assert "ZeroDivisionError" in rows["h"]["reason"]


def test_comparing_nothing_is_no_success_and_a_full_path_leads_to_the_copy(tmp_path):
    script = f"cd {tmp_path}\nx = f(1); save('{tmp_path}/out.txt', 'x');"
    status, rows, ending = check(tmp_path, {**IDENTITY, "run.m": script, "my_port.py": ""})
    assert (status, rows["f"]["status"], ending["ok"]) == (1, "not ported", True)
    assert not (tmp_path / "out.txt").exists()


def test_a_huge_folder_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(mirror, "MOST_FILES", 3)
    lay_out(tmp_path, {**IDENTITY, "run.m": "f(1);", "my_port.py": ""})
    result = run(tmp_path)
    assert result.exit_code == 2
    assert "too large" in result.stderr


def test_a_port_that_cannot_be_imported_is_bad_input(tmp_path):
    lay_out(tmp_path, {**IDENTITY, "run.m": "f(1);", "my_port.py": "\nimport absent_module"})
    result = run(tmp_path)
    assert result.exit_code == 2
    assert "'absent_module' (my_port.py, line 2)" in result.stderr
