"""Bias or variance: what the training and validation errors say, and what to try next."""

from typing import NamedTuple

from ngml.report.blocks import cell_text

_LOW = 0.2  # an error below this share of the baseline's is a good fit
_ADVICE = {
    "high variance": (
        "The model does much better on the rows that it learnt from than on new ones. Try more "
        "rows, fewer columns, or more regularisation (a larger λ, a smaller C)."
    ),
    "high bias": (
        "The model errs much even on the rows that it learnt from, so more rows will not help. "
        "Try further columns, a higher degree, less regularisation or, for classes, a network or a "
        "Gaussian SVM. If none helps, the rest is noise that these columns cannot explain."
    ),
    "no signal": (
        "Neither this model nor a look at the nearest training rows clearly beats the baseline. "
        "Check the target, and look for columns that bear on it, or for more rows."
    ),
    "good fit": (
        "Both errors are low. To gain more, look at the worst validation errors for what they have "
        "in common."
    ),
}


class Errors(NamedTuple):
    """Mean squared errors, shares classified wrongly or, for skewed classes, 1 − F1."""

    training: float
    validation: float
    baseline: float
    """On the validation rows, of the best constant answer: the mean, or one label."""
    luck: float = 0.0
    """The standard error of `validation`."""


def diagnose(errors: Errors, measure: str, columns_per_row: float, signal: bool) -> tuple[str, str]:
    """Return the diagnosis, and a paragraph with its evidence and what to try next.

    `signal` is False if nothing suggests that the columns bear on the target.
    """
    training, validation, baseline, luck = errors
    gap, wide = validation - training, columns_per_row >= 0.5
    if validation <= _LOW * baseline and gap <= max(_LOW / 2 * baseline, 2 * luck):
        diagnosis = "good fit"
    elif not (signal or wide):
        diagnosis = "no signal"
    elif gap > max(_LOW / 2 * baseline, 2 * luck) or training <= _LOW * baseline or wide:
        diagnosis = "high variance"
    else:
        diagnosis = "high bias"
    a, b, c = (cell_text(e**0.5) if measure == "RMSE" else f"{e:.1%}" for e in errors[:3])
    evidence = (
        f"{diagnosis.capitalize()}: the {measure} is {a} on the training "
        f"rows and {b} on the validation rows, where the baseline has {c}."
    )
    if wide and diagnosis == "high variance":
        evidence += " There is a column for every two training rows, or more."
    return diagnosis, f"{evidence} {_ADVICE[diagnosis]}"
