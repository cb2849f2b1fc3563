"""The figures that the assignments publish, which both the port and the reference must reach.

A script's figures have the same keys in Python and in Octave. Accuracies are percentages.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Published:
    """A published value (a number, a vector or some words), and how far off a result may be."""

    title: str
    value: Any
    text: str
    margin: float | Sequence[float] = 0.0

    def accepts(self, computed: Any) -> bool:
        """Say whether `computed` has the published size and lies within the margin."""
        got, due = np.ravel(computed), np.ravel(self.value)
        if got.shape != due.shape:
            return False
        if due.dtype.kind == "U":
            return got.tolist() == due.tolist()
        return bool(np.all(np.abs(got - due) <= np.asarray(self.margin) + 1e-14 * np.abs(due)))


def _printed(title: str, text: str) -> Published:
    """Numbers as the course prints them: a result must round to the same digits."""
    numbers = [Decimal(word) for word in text.split(",")]
    values = [float(number) for number in numbers]
    margins = [0.5 * 10.0 ** int(number.as_tuple().exponent) for number in numbers]
    return Published(title, values if len(values) > 1 else values[0], text, margins)


def _exactly(title: str, *values: float | str) -> Published:
    value = list(values) if len(values) > 1 else values[0]
    return Published(title, value, ", ".join(map(str, values)))


def _about(title: str, value: float, margin: float) -> Published:
    return Published(title, value, f"{value:g} ± {margin:g}", margin)


def _gradient_check(title: str) -> Published:
    return Published(title, 0.0, "below 1e-09", 1e-9)


PUBLISHED: dict[str, dict[str, Published]] = {
    "ex1": {
        "cost_at_zero": _printed("Cost at θ = 0", "32.07"),
        "cost_at_test_theta": _printed("Cost at θ = (−1, 2)", "54.24"),
        "theta": _printed("θ after 1,500 steps", "-3.6303, 1.1664"),
        "profit_35000": _printed("Profit for 35,000 people ($)", "4519.77"),
        "profit_70000": _printed("Profit for 70,000 people ($)", "45342.45"),
    },
    "ex1_multi": {
        "best_alpha": _exactly("α with the lowest cost after 50 steps", 1),
        "diverging_alpha": _exactly("α that diverges", 1.5),
        "price_by_descent": _printed("Price by gradient descent ($)", "293081.46"),
        "price_by_normal_equation": _printed("Price by the normal equation ($)", "293081.46"),
    },
    "ex2": {
        "cost_at_zero": _printed("Cost at θ = 0", "0.693"),
        "gradient_at_zero": _printed("Gradient at θ = 0", "-0.1000, -12.0092, -11.2628"),
        "cost_at_test_theta": _printed("Cost at θ = (−24, 0.2, 0.2)", "0.218"),
        "optimal_cost": _printed("Cost at the optimum", "0.203"),
        "theta": _printed("θ at the optimum", "-25.161, 0.206, 0.201"),
        "admission_probability": _printed("Chance of admission with 45 and 85", "0.776"),
        "accuracy": _printed("Training accuracy (%)", "89.0"),
    },
    "ex2_reg": {
        "cost_at_zero": _printed("Cost at θ = 0", "0.693"),
        "cost_at_ones": _printed("Cost at θ = 1, λ = 10", "3.16"),
        "accuracy": _printed("Training accuracy, λ = 1 (%)", "83.05"),
        "accuracy_lambda_100": _printed("Training accuracy, λ = 100 (%)", "61.02"),
    },
    "ex3": {
        "test_cost": _printed("Cost of the test case, λ = 3", "2.534819"),
        # Fifty iterations stop short of the optimum, where rounding alone gives 94.8 to 95.1.
        "accuracy": _about("One-vs-all training accuracy (%)", 94.9, 0.3),
    },
    "ex3_nn": {"accuracy": _printed("Accuracy of the given network (%)", "97.52")},
    "ex4": {
        "cost": _printed("Cost of the given weights", "0.287629"),
        "cost_lambda_1": _printed("The same, λ = 1", "0.383770"),
        "cost_lambda_3": _printed("The same, λ = 3", "0.576051"),
        "gradient_check": _gradient_check("Gradient check"),
        "gradient_check_lambda_3": _gradient_check("Gradient check, λ = 3"),
        "accuracy": _about("Training accuracy from a random start (%)", 95.3, 1.5),
    },
    "ex5": {
        "cost": _printed("Cost at θ = (1, 1), λ = 1", "303.993192"),
        "gradient": _printed("Gradient there", "-15.303016, 598.250744"),
        "best_lambda": _exactly("λ with the lowest validation error", 3),
        "validation_error": _printed("Validation error at that λ", "3.8229"),
        "test_error": _printed("Test error at that λ", "3.8599"),
    },
    "ex6": {
        "kernel": _printed("Gaussian kernel of the test vectors", "0.324652"),
        "best_C": _exactly("Best C", 1),
        "best_sigma": _exactly("Best σ", 0.1),
        "validation_error": _printed("Validation error of that pair", "0.035"),
    },
    "ex6_spam": {
        "word_count": _exactly("Known words in the first sample", 53),
        "first_indices": _exactly("Its first five word indices", 86, 916, 794, 1077, 883),
        "features_set": _exactly("Its non-zero features", 45),
        "training_accuracy": _about("Training accuracy (%)", 99.8, 0.1),
        "test_accuracy": _about("Test accuracy (%)", 98.75, 0.25),
        "top_words": _exactly("The three strongest signs of spam", "our", "click", "remov"),
        "sample_predictions": _exactly("Two e-mails and two spams, classified", 0, 0, 1, 1),
    },
    "ex7": {
        "first_assignments": _exactly("Closest centroids of the first three points", 1, 3, 2),
        "centroid_1": _printed("Centroid 1 after one step", "2.428301, 3.157924"),
        "centroid_2": _printed("Centroid 2 after one step", "5.813503, 2.633656"),
        "centroid_3": _printed("Centroid 3 after one step", "7.119387, 3.616684"),
    },
    "ex7_pca": {
        "first_component": _printed("First principal component", "-0.707107, -0.707107"),
        "first_projection": _printed("The first example, projected", "1.481274"),
        "first_recovered": _printed("The first example, recovered", "-1.047419, -1.047419"),
    },
    "ex8": {
        "epsilon": _printed("Threshold ε, 2 features", "8.99e-05"),
        "f1": _printed("F1, 2 features", "0.875"),
        "outliers": _exactly("Outliers, 2 features", 6),
        "epsilon_large": _printed("Threshold ε, 11 features", "1.38e-18"),
        "f1_large": _printed("F1, 11 features", "0.615385"),
        "outliers_large": _exactly("Outliers, 11 features", 117),
    },
    "ex8_cofi": {
        "toy_story_mean": _printed("Mean rating of Toy Story", "3.878319"),
        "cost": _printed("Cost of the small problem", "22.22"),
        "cost_regularised": _printed("The same, λ = 1.5", "31.34"),
        "gradient_check": _gradient_check("Gradient check"),
        "gradient_check_regularised": _gradient_check("Gradient check, λ = 1.5"),
    },
}
