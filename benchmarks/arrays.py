"""The Python interface beside scikit-learn, on arrays."""

from collections.abc import Iterator

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score

from benchmarks.measure import SHAPES, Row, allocated, alternate, classes, duration, times
from core import RegularizedLDA, cross_validate_line
from core.discriminant import tuning
from core.settings.classification import DiscriminantSettings
from core.stats.moments import Labelled

WIDEST_FOR_THE_PEER = 2_000
"""scikit-learn forms a p×p matrix per class and solves with it: hours at 20,000 features."""
LONGEST_GRID_SECONDS = 20


def discriminant() -> Iterator[Row]:
    shapes = SHAPES | {"100 classes": (20_000, 50, 100)}
    shapes |= {"wide, cut down": (100, WIDEST_FOR_THE_PEER, 3)}
    for name, shape in shapes.items():
        yield {"Shape": f"{name}, {shape[0]:,} × {shape[1]:,}"} | _discriminant(*classes(*shape))


def _discriminant(x: np.ndarray, y: np.ndarray) -> Row:
    data, settings = Labelled(x, y, int(y.max()) + 1), DiscriminantSettings()
    peer = LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.5)

    def ours() -> object:
        return RegularizedLDA().fit(x, y)

    def nested() -> object:
        return tuning.held_out_predictions(tuning.split(data, 5, 0), settings)

    has_peer = x.shape[1] <= WIDEST_FOR_THE_PEER
    fit, whole, *theirs = alternate(ours, nested, *[lambda: cross_val_score(peer, x, y)] * has_peer)
    row = {
        "101 gammas": duration(fit),
        "scikit-learn, one": "not run",
        "Faster by": "",
        "GridSearchCV": "",
    }
    if has_peer:
        same_model = RegularizedLDA(gamma=0.5, target="scalar").fit(x, y)
        assert np.mean(same_model.predict(x) == peer.fit(x, y).predict(x)) > 0.99
        row["scikit-learn, one"], row["Faster by"] = duration(theirs[0]), times(theirs[0] / fit)
        row["GridSearchCV"] = _grid_search(x, y, theirs[0], fit)
    memory = f"{1 + allocated(nested) / x.nbytes:.1f}×" if x.nbytes > 2**23 else "small"
    return row | {"Nested ÷ fit": times(whole / fit), "Memory ÷ data": memory}


def _grid_search(x: np.ndarray, y: np.ndarray, one_value: float, ours: float) -> str:
    """All 101 values where that is bearable; otherwise two, which is then said."""
    values = 101 if one_value * 101 / 2 < LONGEST_GRID_SECONDS else 2
    grid = {"shrinkage": np.linspace(0.01, 0.99, values)}
    search = GridSearchCV(LinearDiscriminantAnalysis(solver="lsqr"), grid, n_jobs=2)
    (seconds,) = alternate(lambda: search.fit(x, y), seconds=0)
    return f"{duration(seconds)} for {values} ({times(seconds / ours)})"


def line() -> Iterator[Row]:
    small, tall = (
        [(342, 1), (442, 10)],
        [(50_000, 1), (50_000, 10), (1_000_000, 1), (1_000_000, 50)],
    )
    for rows, predictors in [*small, *tall, (5_000, 500)]:
        random = np.random.default_rng(11)
        x = random.normal(50, 10, (rows, predictors))
        y = x @ random.normal(size=predictors) + random.normal(0, 20, rows)
        for method in ("adaptive", "fixed") if predictors == 1 else ("adaptive",):
            yield {"Shape": f"{rows:,} × {predictors}, {method}"} | _line(x, y, method)


def _line(x: np.ndarray, y: np.ndarray, method: str) -> Row:
    """adaptive is at its defaults, shuffled; fixed is the assignment's 50 steps in file order."""
    course = {"method": "fixed", "iterations": 50, "shuffle": False} if method == "fixed" else {}
    splitter = KFold(10) if course else KFold(10, shuffle=True, random_state=0)
    fit = cross_validate_line(x, y, folds=10)
    test = fit.folds[0].rows
    peer = LinearRegression().fit(np.delete(x, test, 0), np.delete(y, test))
    np.testing.assert_allclose(fit.folds[0].slopes, peer.coef_, rtol=1e-6)

    def ours() -> object:
        return cross_validate_line(x, y, folds=10, **course)

    mine, theirs = alternate(ours, lambda: cross_val_score(LinearRegression(), x, y, cv=splitter))
    size = x.nbytes + y.nbytes
    return {
        "Foldline": duration(mine),
        "scikit-learn": duration(theirs),
        "Faster by": times(theirs / mine),
        "Memory ÷ data": f"{1 + allocated(ours) / size:.1f}×" if size > 2**23 else "small",
    }
