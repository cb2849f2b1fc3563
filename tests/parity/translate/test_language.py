"""The language: operators, subscripts, assignment, control flow and functions, against Octave."""

# ruff: noqa: E501

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.parity.translate.trying import Trial

CASES = r"""
c * r ¦ p * c ¦ S * c ¦ p * A ¦ c + r ¦ A .* c ¦ A - r ¦ S \ A ¦ A' \ r' ¦ c \ c ¦ p / S ¦ S ^ 2 ¦ 2 .^ -k ¦ -2 ^ 2 ¦ (-x) ^ 2
x \ r ¦ x .\ r ¦ T .* [1; 2] ¦ T + p ¦ (r > 0) + (k > 1) ¦ -(r > 0) ¦ (A > 0) * (A' > 0) ¦ ~r ¦ ~(A > 0) | A > 3 ¦ !x ¦ x && n
(r * 1i)' ¦ (r * 1i).' ¦ 0:0.1:0.3 ¦ n:-1:1 ¦ 1:x ¦ x:n + 2 ¦ 5:1 ¦ w == 'o' ¦ w(2) == 'T' ¦ w + 1 ¦ x - (n - 1) ¦ numel(r) - (n - 1)
y = 0; z = 0; y = y / z; z = 1 / z; ¦ y = 10 ^ (numel(r) * 6); ¦ 1 < x < 2
[r, x; 1:5] ¦ [c; x] ¦ [c, A] ¦ [A; r] ¦ [S, c; p, 1] ¦ [] ¦ [[], r] ¦ [x, n; 1, 2] ¦ [w, 'a', 65] ¦ {x, w} ¦ [L, {'a'}, 'b'] ¦ [L{:}]
A(2, 3) ¦ A(end, :) ¦ A(:, end - 1) ¦ A(k, k) ¦ A(2:end, [1, 4]) ¦ A(5) ¦ A(end) ¦ A(k) ¦ A(:) ¦ A(:, :) ¦ A(A > 1) ¦ A(c > 0, :)
A(2, r > 0) ¦ A(c > 0, r > 0) ¦ A([1, 2; 3, 4]) ¦ A(2:5) ¦ r(end:-1:1) ¦ r(n:-1:2) ¦ r(1:2:end) ¦ r(1:end - 2 * n) ¦ r(2:n - 4) ¦ c(k)
r(k') ¦ r([1, 2; 3, 4]) ¦ r(1, :) ¦ c(2, :) ¦ r([1, 1], :) ¦ c(:, ones(1, 2)) ¦ x(1) ¦ x([1, 1]) ¦ r([]) ¦ r(x > 0) ¦ r(end / 2)
T(:, :, 2) ¦ T(1, 2, 2) ¦ T(:, 2, 1) ¦ T(1, :, :) ¦ T(:, [1, 3], 2) ¦ T(1, [1, 3], 2) ¦ T(7) ¦ w(end:-1:2) ¦ w(k) ¦ w(w > 'o') ¦ L{end} ¦ L(k) ¦ L(2)
q = cell(2, n); q{2, 3} = r; y = q{2, 3}; z = size(q); u = isempty(q{1, 3}); ¦ q = {x, n; 1, 2}'; y = q{1, 2}; z = q(:, 1); u = q(2, :);
y(r > 1) = x; ¦ sum(sum(A)') ¦ zeros([2, n]') ¦ zeros(size(A) + 1) ¦ y = r > 0; y |= k > 2; z = r; z .*= k; z ./= x; z .^= 2; ¦ y = zeros(2, 1); y(k) = 1; ¦ c(2:size(c)) ¦ 1:k ¦ s.v(2) ¦ s.('a') ¦ s(1).a
y = r; y(2) = 9; z = r; ¦ y = r; r(2) = 9; z = r; ¦ y = A'; A(1) = 0; z = A; ¦ y = A(:, 1); y(1) = 0; z = A; ¦ y = s; y.v(1) = 0; z = s;
y = s; s.a = 2; z = s; ¦ y = {r}; r(1) = 0; z = r; ¦ y = {r}; y{1}(2) = 0; z = r; ¦ f = @() r(1) * x; r(1) = 0; x = 0; y = f(); z = r + x;
y = 1:3; y(2) = x; ¦ y = r > 0; y(1) = 0; z = r(y); ¦ y = A; y(y < 0) = 0; ¦ y = A; y(y < 0) = 1:3; ¦ y = A; y(k(2:end)) = c; ¦ y = A; y(:) = 1:12;
y = A; y(:, 2) = p; ¦ y = A; y(2, :) = r'; ¦ y = A'; y(5) = 0; ¦ y = A; y([1, 3], [2, 4]) = [1, 2; 3, 4]; ¦ y = T; y(:, :, 1) = 0; ¦ y = x; y(3) = 1;
y = []; y(end + 1) = x; y(end + 1) = n; ¦ y(n) = x; ¦ y(2, n) = x; ¦ y(n, 1) = x; ¦ y = A; y(end + 1, :) = r; ¦ y = A; y(:, end + 1) = c;
for i = 1:n, y(i, :) = r * i; end ¦ for i = 1:n, y(:, i) = c * i; end ¦ for i = 1:n, y(:, :, i) = A * i; end ¦ y(2:3) = [x, n];
y = []; for i = 1:n, y = [y; r * i]; end ¦ y = []; for i = 1:n, y = [y, c * i]; end ¦ y = []; for i = 1:n, y = [y' i]'; end
y = r; y(2) = []; ¦ y = r; y(y > 1) = []; ¦ y = A; y(:, 2:3) = []; ¦ y = A; y(end, :) = []; ¦ y = A; y(2:3) = []; ¦ y = c; y(2, :) = [];
y = w; y(2) = 't'; y(end) = []; ¦ y = L; y(2) = []; y{end + 1} = w; ¦ y = {}; for i = 1:n, y{i} = 1:i; end ¦ y = L; y(1) = {'a'};
y.a = x; y.b.c = r; y.b.c(2) = 0; ¦ for i = 1:n, y.v(i) = i; end ¦ for i = 1:n, q(i).a = i * x; end, y = [q.a]; z = q(end).a;
q = cell(1, n); q{2} = x; y = isempty(q{1}); z = q{2}; ¦ y = x; y += 2; y *= n; y++; ¦ y = z = r; y(1) -= 1; ¦ [y(2), z.a] = max(r);
y = 0; for v = r, y = 2 * y + v; end ¦ y = 0; for v = A, y = y + v; end ¦ y = 0; for v = c, y = y + 1; z = v; end ¦ for v = L, y = v; end
y = 0; parfor i = 2:2:4, y = y + r(i) * i; end ¦ y = 0; for i = n:-1:1, y = 2 * y + r(i); end, z = i; ¦ y = 0; for t = 0:0.25:x, y += t; end
y = 0; for i = find(r > 0), y = y + k(i) * i; end ¦ y = 0; for v = r, r(2) = 100; y = y + v; end ¦ i = find(r > 1); y = k(i); z = i;
y = 0; do, y++; if y < 2, continue; end, until y > x ¦ y = 0; while true, y++; if y > n, break; end, end ¦ y = 0; while r(y + 1) > 0, y++; end
if r, y = 1; else, y = 2; end ¦ if r > 0, y = 1; elseif [], y = 2; else, y = 3; end ¦ if x > 9, y = r; else, y = c; end ¦ if x > 1, y = x; else, y = A; end
switch w, case {'a', ' Two words '}, y = 1; otherwise, y = 2; end ¦ switch n, case 1, y = 1; case {2, 3}, y = 2; end ¦ y = 1; if x > 1, return; end, y = 2;
try, y = r(9); catch, y = -1; end ¦ y = 0; unwind_protect, y = x; unwind_protect_cleanup, y = y + 1; end_unwind_protect
f = @(v) v' * v; y = f(c); ¦ f = @sin; y = f(r); ¦ for i = 1:2, F{i} = @() i * x; end, y = F{1}(); ¦ lambda = x; len = n; sum = 2; y = lambda * len * sum * numel(r);
y = g(x) + g(x, n); ⏎ function a = g(b, c), if nargin < 2, c = 10; end, a = b * c; end
[y, z] = g(r); u = g(r); ⏎ function [a, b] = g(v), a = nargout; if nargout > 1, b = v; end, end
y = g(x, n, 4); ⏎ function a = g(b, varargin), a = nargin + b * varargin{2}; end
[y, z] = g(x); ⏎ function varargout = g(b), for i = 1:nargout, varargout{i} = b * i; end, end
y = g(n); ⏎ function a = g(b), if b < 1, a = 1; else, a = b * g(b - 1); end, end
y = g(c) + r; z = g(A); u = g(x); ⏎ function a = g(b), a = 1 ./ (1 + b .^ 2); end
y = g(r); y(1) = 0; z = r; ⏎ function a = g(b), a = b; end
[y, z] = g(@(v) h(v, x), c); ⏎ function [a, b] = g(f, v), [a, b] = f(v); a = a + f(2 * v); end ⏎ function [a, b] = h(v, t), a = v' * v; b = t * v; end
y = g() + g(); ⏎ function a = g(), persistent m = 0; m = m + 1; a = m; end
global G; G = x; y = g(); ⏎ function a = g(), global G; a = 2 * G; end
y = g([]) + g(x); ⏎ function a = g(b), if ~exist('b', 'var') || isempty(b), b = 7; end, a = b; end
y = g() + g(x); ⏎ function a = g(b = 4), a = b; end
y = x; y = eval('x + y');
"""
CASES = [
    c.strip().replace(" ⏎ ", "\n") for line in CASES.strip().splitlines() for c in line.split("¦")
]


@pytest.mark.parametrize("code", CASES)
def test_a_translation_gives_octaves_results(session, tmp_path, code):
    trial = Trial(code)
    (outcome,) = session.folder(tmp_path).call_many([trial.call(tmp_path)])
    assert not outcome.error
    assert trial.translate(tmp_path) == []
    assert trial.fault(outcome.outputs) == "", trial.drafts[0].code


def operations(inner):
    two = [
        "({} + {})",
        "({} .* {})",
        "({} * {})",
        "({} > {})",
        "[{}, {}]",
        "[{}; {}]",
        "max({}, {})",
    ]
    one = ["({})'", "-{}", "sum({})", "mean({}, 2)", "cumsum({})", "max({})", "sort({})", "any({})"]
    one += [f"({{}})({where})" for where in (":", "end", "1, :", ":, end", "k(2)")]
    one += ["diag({})", "size({})", "repmat({}, 1, 2)", "zeros(size({}))"]
    return st.one_of(
        st.builds(str.format, st.sampled_from(one), inner),
        st.builds(str.format, st.sampled_from(two), inner, inner),
    )


@given(
    st.lists(
        st.recursive(st.sampled_from("xrcpAS"), operations, max_leaves=4), min_size=30, max_size=30
    )
)
@settings(max_examples=12)
def test_no_expression_gives_a_wrong_result_for_other_sizes(session, tmp_path_factory, codes):
    """A translation may refuse what it was not made for. It may never answer wrongly."""
    folder, trials = tmp_path_factory.mktemp("trials"), list(map(Trial, codes))
    cuts = [np.s_[:, :], np.s_[:2, :2], np.s_[:1, :], np.s_[:, :1], np.s_[:1, :1]]
    asked = [
        (trial, cut, {name: v[cut] if name in "rcpAS" else v for name, v in trial.args.items()})
        for trial in trials
        for cut in cuts
    ]
    outcomes = session.folder(folder).call_many([t.call(folder, args) for t, _, args in asked])
    for (trial, cut, args), outcome in zip(asked, outcomes, strict=True):
        if not outcome.error and not trial.translate(folder):
            try:
                fault = trial.fault(outcome.outputs, args)
            except ValueError, IndexError:
                fault = "it raised on the very values that it was made for" * (cut is cuts[0])
            assert not fault, f"{trial.source}{cut}\n{trial.drafts[0].code}"


def test_the_dotted_sums_of_older_octaves_are_sums(tmp_path):
    trial = Trial("y = r; y .+= k; y .-= x .+ 1;")
    assert trial.translate(tmp_path) == []
    assert trial.run()[0].tolist() == [3, -4, 0, 2]
