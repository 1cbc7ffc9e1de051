"""Accuracy from few training rows, beside scikit-learn's automatic shrinkage."""

import warnings
from collections.abc import Iterator

import numpy as np
from sklearn import datasets
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from statsmodels.datasets import anes96, fair

from benchmarks.measure import Row
from core import RegularizedLDA

ROWS_PER_CLASS, DRAWS = (5, 15), 50
MODELS = {
    "Plain LDA": RegularizedLDA(gamma=1),
    "scikit-learn auto": LinearDiscriminantAnalysis(solver="lsqr", shrinkage="auto"),
    "lowest": RegularizedLDA(),
    "one-se": RegularizedLDA(select="one-se"),
}


def public_sets() -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    """Every real classification problem that scikit-learn bundles, and three made from others."""
    for name in ("iris", "wine", "breast_cancer", "digits"):
        yield name, *getattr(datasets, f"load_{name}")(return_X_y=True)
    x, progression = datasets.load_diabetes(return_X_y=True)
    yield "diabetes, above the median", x, progression > np.median(progression)
    votes, affairs = anes96.load_pandas().data, fair.load_pandas().data
    yield "anes96, vote", votes.drop(columns="vote").to_numpy(), votes["vote"].to_numpy()
    yield "fair, any affair", affairs.iloc[:, :-1].to_numpy(), affairs["affairs"].to_numpy() > 0


def small_samples() -> Iterator[Row]:
    means = []
    for name, x, y in public_sets():
        draws = [_draw(x, y, size, seed) for size in ROWS_PER_CLASS for seed in range(DRAWS)]
        means.append(np.mean(draws, axis=0))
        yield _row(name, means[-1])
    yield _row("**Mean**", np.mean(means, axis=0))


def _draw(x: np.ndarray, y: np.ndarray, size: int, seed: int) -> list[float]:
    random = np.random.default_rng(seed)
    train = np.concatenate(
        [random.choice(np.flatnonzero(y == k), size, False) for k in np.unique(y)]
    )
    test = np.setdiff1d(np.arange(len(y)), train)
    with warnings.catch_warnings(action="ignore"):
        return [m.fit(x[train], y[train]).score(x[test], y[test]) for m in MODELS.values()]


def _row(name: str, accuracies: np.ndarray) -> Row:
    return {"Data": name} | {m: f"{a:.1%}" for m, a in zip(MODELS, accuracies, strict=True)}
