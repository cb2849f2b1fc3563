"""Right solutions, written as differently as learners write them. Each list is one function's."""

import numpy as np
from scipy.optimize import minimize

from ngml.ex2 import costFunctionReg
from ngml.ex5 import linearRegCostFunction


def g(z):
    return 1 / (1 + np.exp(-z))


def cost_by_loops(X, y, theta):
    total = 0
    for i in range(len(y)):
        total += (sum(X[i][j] * theta[j] for j in range(len(theta))) - y[i]) ** 2
    return total / 2 / len(y)


def cost_by_columns(X, y, theta):
    return (X @ theta - y).T @ (X @ theta - y) / (2 * y[:, 0].size)


def cost_by_matrices(X, y, theta):
    error = np.matrix(X) * np.matrix(theta).T - np.matrix(y).T
    return error.T * error / (2 * len(X))


def descent_in_place(X, y, theta, alpha, num_iters):
    for _ in range(num_iters):
        theta -= alpha / len(y) * X.T @ (X @ theta - y)
    return theta


def cost_with_epsilon(theta, X, y):
    h = g(X @ theta)
    J = -np.mean(y * np.log(h + 1e-5) + (1 - y) * np.log(1 - h + 1e-5))
    return J, list((h - y) @ X / len(y))


def one_vs_all_by(method):
    def train(X, y, num_labels, lambda_):
        X = np.c_[np.ones(len(X)), X]
        start, options = np.zeros(X.shape[1]), {"jac": True, "method": method}
        labels = range(1, num_labels + 1)
        return [minimize(costFunctionReg, start, (X, y == c, lambda_), **options).x for c in labels]

    return train


def learning_curve_by(method):
    def errors(X, y, Xval, yval, lambda_):
        def cost(theta):
            return linearRegCostFunction(X, y, theta, lambda_)

        theta = minimize(cost, np.zeros(X.shape[1]), jac=True, method=method).x
        return cost_by_loops(X, y, theta), cost_by_loops(Xval, yval, theta)

    def curve(X, y, *rest):
        return tuple(np.array([errors(X[:i], y[:i], *rest) for i in range(1, len(y) + 1)]).T)

    return curve


def network_by_examples(params, n, hidden, labels, X, y, lambda_):
    split, m, J = hidden * (n + 1), len(X), 0
    T1 = params[:split].reshape(hidden, n + 1, order="F")
    T2 = params[split:].reshape(labels, hidden + 1, order="F")
    D1, D2 = lambda_ * T1, lambda_ * T2
    D1[:, 0] = D2[:, 0] = 0
    for x, label in zip(X, y, strict=True):
        a1, target = np.r_[1, x], np.eye(labels)[label - 1]
        a2 = np.r_[1, g(T1 @ a1)]
        h = g(T2 @ a2)
        J -= target @ np.log(h + 1e-5) + (1 - target) @ np.log(1 - h + 1e-5)
        D2 += np.outer(h - target, a2)
        D1 += np.outer(((h - target) @ T2 * a2 * (1 - a2))[1:], a1)
    J += lambda_ / 2 * (np.sum(T1[:, 1:] ** 2) + np.sum(T2[:, 1:] ** 2))
    return J / m, np.r_[D1.ravel("F"), D2.ravel("F")][:, None] / m


def threshold_on_another_grid(yval, pval):
    best = 0, 0
    for epsilon in np.linspace(pval.min(), pval.max(), 1000)[1:]:
        flagged = pval < epsilon
        if caught := np.sum(flagged & (yval == 1)):
            precision, recall = caught / flagged.sum(), caught / yval.sum()
            F1 = 2 * precision * recall / (precision + recall)
            best = (epsilon, F1) if best[1] < F1 else best
    return best


def pca_by_svd(X):
    U, values, _ = np.linalg.svd(X.T @ X / len(X))
    return -U, values


PYTHON = {
    (1, "computeCost"): [cost_by_loops, cost_by_columns, cost_by_matrices],
    (1, "gradientDescent"): [descent_in_place],
    (1, "normalEqn"): [lambda X, y: np.linalg.inv(X.T @ X) @ X.T @ y],
    (2, "sigmoid"): [lambda z: g(z).astype(np.float32)],
    (2, "costFunction"): [cost_with_epsilon],
    (2, "predict"): [lambda theta, X: g(X @ theta) > 0.5, lambda t, X: np.round(g(X @ t))[None]],
    (3, "oneVsAll"): [one_vs_all_by("TNC"), one_vs_all_by("CG")],
    (3, "predictOneVsAll"): [lambda W, X: g(X @ W[:, 1:].T + W[:, 0]).argmax(axis=1) + 1],
    (4, "nnCostFunction"): [network_by_examples],
    (5, "learningCurve"): [learning_curve_by("TNC"), learning_curve_by("L-BFGS-B")],
    (7, "pca"): [pca_by_svd],
    (8, "selectThreshold"): [threshold_on_another_grid],
}

OCTAVE = {
    "computeCost": """function J = computeCost(X, y, theta)
  J = 0;
  for i = 1:length(y)
    J += (theta' * X(i, :)' - y(i)) ^ 2 / (2 * length(y))
  end
end""",
    "sigmoid": "function g = sigmoid(z)\n  g = 1 ./ (1 + e .^ -z);\nend",
    "lrCostFunction": """function [J, grad] = lrCostFunction(theta, X, y, lambda)
  h = sigmoid(X * theta); theta(1) = 0;
  J = mean(-y .* log(h) - (1 - y) .* log(1 - h)) + lambda * sumsq(theta) / 2 / length(y);
  grad = (sum((h - y) .* X) + lambda * theta') / length(y);
end""",
    "oneVsAll": """function all_theta = oneVsAll(X, y, num_labels, lambda)
  X = [ones(size(y)), X];
  for c = 1:num_labels
    cost = @(t) lrCostFunction(t, X, y == c, lambda);
    all_theta(c, :) = fminunc(cost, zeros(columns(X), 1), optimset('GradObj', 'on'));
  end
end""",
    "computeCentroids": """function centroids = computeCentroids(X, idx, K)
  for k = 1:K
    centroids(k, :) = mean(X(idx == k, :));
  end
end""",
    "cofiCostFunc": """function [J, grad] = cofiCostFunc(params, Y, R, nu, nm, nf, lambda)
  X = reshape(params(1:nm * nf), nm, nf); Theta = reshape(params(nm * nf + 1:end), nu, nf);
  E = X * Theta' - Y;
  J = (sumsq(E(R)) + lambda * sumsq(params)) / 2;
  E(~R) = 0;
  grad = [vec(E * Theta); vec(E' * X)] + lambda * params;
end""",
}
