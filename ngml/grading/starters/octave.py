"""Starters in Octave: one folder an exercise, with helpers from the reference."""

import textwrap

from ngml.course.hints import Task, tasks
from ngml.course.reference import reference_file
from ngml.grading.starters.statement import TODO, statement

_DATA = "dataFile loadData"
_FMINCG = "fmincg private/evaluateCost private/limitAdvance private/lineSearch"
_CHECKS = "computeNumericalGradient gradientDifference"
_COPIED = {
    1: "",
    2: "mapFeature",
    3: _FMINCG,
    4: f"{_FMINCG} {_CHECKS} checkNNGradients debugInitializeWeights randInitializeWeights",
    5: f"{_FMINCG} trainLinearReg",
    6: "getVocabList linearKernel porterStemmer readFile svmPredict svmTrain private/dropTense "
    "private/kernelMatrix private/letterKinds private/recogniseKernel private/replaceSuffix "
    "private/stemMeasure",
    7: "kMeansInitCentroids runkMeans",
    8: f"{_FMINCG} {_CHECKS} checkCostFunction loadMovieList multivariateGaussian normalizeRatings",
}
_EDITS = {
    "private/kernelMatrix": {
        "exp(-distances / (2 * sigma ^ 2));": "kernel(sigma, 0) .^ (distances / sigma ^ 2);"
        "  % all pairs from one call of yours"
    },
    "dataFile": {
        "next to octave_reference": "next to the exercises' folders",
        "fileparts(mfilename('fullpath'))": "mfilename('fullpath')",
    },
}
_EARLIER = {4: (3, "predict"), 5: (1, "featureNormalize"), 7: (1, "featureNormalize")}

_SIGMOID = """\
function g = sigmoid(z)
  % Supplied, so that this exercise does not depend on ex2: the logistic function of each entry,
  % by way of its logarithm. The formula that ex2 asks for is much simpler.
  g = exp(min(z, 0) - log1p(exp(-abs(z))));
end
"""

_FORWARD = """\
{signature}
  % Supplied: calls the {function} that you wrote for ex{exercise}.
  % It is loaded under another name, as its own would lead back to this file.
  file = fullfile(fileparts(mfilename('fullpath')), '..', 'ex{exercise}', '{function}.m');
  eval(strrep(fileread(file), '{function}', '{function}_ex{exercise}'));
  {call};
end
"""


def octave_files(exercise: int) -> dict[str, str]:
    """Return the path and text of each file in an exercise's folder."""
    files = {name: _starter(task) for name, task in tasks(exercise).items()}
    files |= {name: _copy(exercise, name) for name in f"{_COPIED[exercise]} {_DATA}".split()}
    if exercise in (3, 4):
        files["sigmoid"] = _SIGMOID
    if exercise == 6:
        files["emailStems"] = _email_stems()
    if exercise in _EARLIER:
        earlier, name = _EARLIER[exercise]
        signature = tasks(earlier)[name].octave_signature
        call = signature.removeprefix("function ").replace(name, f"{name}_ex{earlier}")
        files[name] = _FORWARD.format(
            signature=signature, function=name, exercise=earlier, call=call
        )
    return {f"ex{exercise}/{name}.m": text for name, text in files.items()}


def _starter(task: Task) -> str:
    comment = "\n".join(f"% {line}".rstrip() for line in statement(task, "octave").splitlines())
    todo = f"% {TODO}\nerror('ngml:todo', '{task.function} is not written yet');"
    body = "\n\n".join(filter(None, (comment, task.given.get("octave"), todo)))
    return f"{task.octave_signature}\n{textwrap.indent(body, '  ')}\nend\n"


def _copy(exercise: int, name: str) -> str:
    file = reference_file(exercise, name)
    assert file is not None
    text = file.read_text(encoding="utf-8")
    for old, new in _EDITS.get(name, {}).items():
        text = text.replace(old, new)
    return text


def _email_stems() -> str:
    """The reference's processEmail, up to its look-up."""
    text = _copy(6, "processEmail")
    return (
        "function stems = emailStems(email_contents)\n"
        "  % Supplied: clean an e-mail's text, and return the stems of its words as a cell.\n"
        f"{text[text.index('  text = ') : text.index('  [~, indices]')]}end\n"
    )
