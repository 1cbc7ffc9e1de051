"""ESL 4.10 to 4.14 exactly as printed: slow, and sharing no code with the product."""

import numpy as np


def scores(x, y, new, gamma, alpha=0.0, target="diagonal"):
    classes = np.unique(y)
    means = np.array([x[y == k].mean(axis=0) for k in classes])
    residuals = x - means[np.searchsorted(classes, y)]
    pooled = residuals.T @ residuals / (len(x) - len(classes))
    variances = np.diag(pooled)
    towards = variances if target == "diagonal" else np.full(len(variances), variances.mean())
    shared = gamma * pooled + (1 - gamma) * np.diag(towards)
    units = np.outer(variances, variances) ** 0.5
    columns = []
    for k, mean in zip(classes, means, strict=True):
        own = np.atleast_2d(np.cov(x[y == k].T)) if alpha else 0
        covariance = alpha * own + (1 - alpha) * shared
        precision = np.linalg.pinv(covariance / units, rtol=1e-11, hermitian=True) / units
        distance = np.einsum("ij,jk,ik->i", new - mean, precision, new - mean)
        size = np.linalg.slogdet(covariance)[1] if alpha else 0
        columns.append(np.log(np.mean(y == k)) - (size + distance) / 2)
    return np.column_stack(columns)
