"""Each row of the table of built-in functions gives Octave's results."""

from ngml.parity.translate.library.table import BUILT_IN
from tests.parity.translate.examples import EXAMPLES
from tests.parity.translate.trying import Trial


def test_every_row_is_used_and_agrees_with_octave(session, tmp_path, monkeypatch):
    used = set()

    def watched(name, place, row):
        def watch(call, *args):
            value = row(call, *args)
            used.update([(name, place)] * bool(value))
            return value

        watch.__wrapped__ = row
        return watch

    for name, rows in BUILT_IN.items():
        monkeypatch.setitem(BUILT_IN, name, [watched(name, *each) for each in enumerate(rows)])
    monkeypatch.setenv("FOLDER", str(tmp_path))
    trials = [Trial(each) for each in EXAMPLES]
    calls = [each.call(tmp_path) for each in trials]
    outcomes = session.folder(tmp_path, env={"FOLDER": tmp_path}).call_many(calls)
    faults = {}
    for example, trial, outcome in zip(EXAMPLES, trials, outcomes, strict=True):
        try:
            faults[example] = (
                outcome.error or trial.translate(tmp_path) or trial.fault(outcome.outputs)
            )
        except Exception as error:
            faults[example] = repr(error)
    assert not (wrong := [f"{code}: {fault}" for code, fault in faults.items() if fault]), (
        "\n".join(wrong)
    )
    assert {(name, k) for name, rows in BUILT_IN.items() for k in range(len(rows))} - used == set()
