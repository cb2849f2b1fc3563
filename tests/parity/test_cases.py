"""Every case of the table, live against the Octave reference."""

import pytest

from ngml.course.cases import CASES
from ngml.course.checking import check


@pytest.mark.usefixtures("same_files")
@pytest.mark.parametrize("case", CASES, ids=str)
def test_the_port_gives_octaves_answers(case, reference):
    inputs = case.inputs()
    outcomes = reference.outcomes(case, inputs.values())
    verdicts = {
        label: check(case, case.function, given, outcome)
        for (label, given), outcome in zip(inputs.items(), outcomes, strict=True)
    }
    assert verdicts
    failures = [f"{label}: {each.message}" for label, each in verdicts.items() if not each.ok]
    assert not failures, "\n".join(failures)
