"""What the lectures of weeks 2 to 9 teach beyond the exercises."""

from ngml.algorithms.curves import learning_curve, validation_curve
from ngml.algorithms.gradient_check import gradient_error
from ngml.lectures.anomaly import best_threshold, fit_detector
from ngml.lectures.features import polynomial_features, product_features, root_features
from ngml.lectures.kernels import (
    ChiSquareKernel,
    IntersectionKernel,
    PolynomialKernel,
    string_features,
    string_kernel,
)
from ngml.lectures.kmeans import distortion, elbow_curve, fit_kmeans, silhouette
from ngml.lectures.linear import (
    fit_linear,
    gradient_descent,
    normal_equation,
    search_learning_rate,
)
from ngml.lectures.metrics import (
    confusion_matrix,
    precision_recall_f1,
    threshold_tradeoff,
    worst_errors,
)
from ngml.lectures.network import deep_cost, initial_weights, predict_network, train_network
from ngml.lectures.pca import fit_pca
from ngml.lectures.recommender import (
    fit_recommender,
    fold_in,
    predict_ratings,
    similar_items,
    top_items,
)
from ngml.lectures.selection import select, split_rows
from ngml.lectures.svm import train_multiclass_svm
from ngml.plots.supervised import plot_confusion, plot_errors, plot_tradeoff

__all__ = [
    "ChiSquareKernel",
    "IntersectionKernel",
    "PolynomialKernel",
    "best_threshold",
    "confusion_matrix",
    "deep_cost",
    "distortion",
    "elbow_curve",
    "fit_detector",
    "fit_kmeans",
    "fit_linear",
    "fit_pca",
    "fit_recommender",
    "fold_in",
    "gradient_descent",
    "gradient_error",
    "initial_weights",
    "learning_curve",
    "normal_equation",
    "plot_confusion",
    "plot_errors",
    "plot_tradeoff",
    "polynomial_features",
    "precision_recall_f1",
    "predict_network",
    "predict_ratings",
    "product_features",
    "root_features",
    "search_learning_rate",
    "select",
    "silhouette",
    "similar_items",
    "split_rows",
    "string_features",
    "string_kernel",
    "threshold_tradeoff",
    "top_items",
    "train_multiclass_svm",
    "train_network",
    "validation_curve",
    "worst_errors",
]
