"""The default classifier beside scikit-learn's, on the data sets that the test libraries bundle."""

import warnings
from collections.abc import Iterator

import numpy as np
import pandas as pd
import statsmodels.datasets as sm
from sklearn import datasets
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import StratifiedKFold, cross_val_score, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.measure import Row, alternate, duration, times
from core import classify

DRAWS, MOST_ROWS, SMALL, USUAL = 10, 2000, 40, 700
PEERS = {
    "LDA, auto shrinkage": lambda: LinearDiscriminantAnalysis(solver="lsqr", shrinkage="auto"),
    "Logistic": lambda: make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)),
    "Forest": lambda: RandomForestClassifier(random_state=0),
}


def _data_sets() -> Iterator[tuple[str, pd.DataFrame, pd.Series]]:
    for name in ("iris", "wine", "breast_cancer", "digits"):
        yield name, *getattr(datasets, f"load_{name}")(return_X_y=True, as_frame=True)
    x, y = datasets.load_diabetes(return_X_y=True, as_frame=True)
    yield "diabetes, above the median", x, (y > y.median()).astype(int)
    votes = sm.anes96.load_pandas().data
    yield "anes96, vote", votes.drop(columns=["vote", "PID"]), votes["vote"].astype(int)
    fair = sm.fair.load_pandas().data.sample(MOST_ROWS, random_state=0)
    yield "fair, any affair", fair.drop(columns="affairs"), (fair["affairs"] > 0).astype(int)
    modes = sm.modechoice.load_pandas().data
    yield "modechoice", modes.drop(columns=["individual", "choice"]), modes["choice"].astype(int)
    health = sm.randhie.load_pandas().data.sample(MOST_ROWS, random_state=0)
    yield "randhie, any visit", health.drop(columns="mdvis"), (health["mdvis"] > 0).astype(int)


def _table(x: pd.DataFrame, y: pd.Series) -> pd.DataFrame:
    return x.assign(answer=y).reset_index(drop=True)


def _scores(x: pd.DataFrame, y: pd.Series, size: int, draw: int) -> dict[str, tuple[float, float]]:
    """Each model's test error and log-loss."""
    train, test, known, actual = train_test_split(
        x, y, train_size=size, stratify=y, random_state=draw
    )
    probabilities = {
        preset.title(): classify(
            _table(train, known),
            label="answer",
            features=list(x),
            preset=preset,
            predict=_table(test, actual),
        ).predictions.probabilities
        for preset in ("recommended", "linear")
    }
    probabilities |= {
        name: peer().fit(train, known).predict_proba(test) for name, peer in PEERS.items()
    }
    return {
        name: (float(np.mean(p.argmax(axis=1) != actual)), log_loss(actual, p))
        for name, p in probabilities.items()
    }


def errors() -> Iterator[Row]:
    warnings.simplefilter("ignore")
    for small in (False, True):
        means = []
        for name, x, y in _data_sets():
            size = max(SMALL, 5 * y.nunique()) if small else min(int(0.7 * len(y)), USUAL)
            draws = [pd.DataFrame(_scores(x, y, size, draw)) for draw in range(DRAWS)]
            means.append(sum(draws) / DRAWS)
            if not small:
                yield {"Data": name} | means[-1].loc[0].map("{:.1%}".format).to_dict()
        mean, size_name = sum(means) / len(means), "about 40 rows" if small else "up to 700 rows"
        yield {"Data": f"**Mean error, {size_name}**"} | mean.loc[0].map("{:.1%}".format).to_dict()
        yield {"Data": f"**Log-loss, {size_name}**"} | mean.loc[1].map("{:.2f}".format).to_dict()


def beside_a_forest() -> Iterator[Row]:
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    for name, x, y in _data_sets():
        text = _table(x, y).to_csv(index=False).encode()
        ours, theirs = alternate(
            lambda text=text: classify(text, label="answer"),
            lambda x=x, y=y: cross_val_score(PEERS["Forest"](), x, y, cv=folds),
            seconds=2,
        )
        yield {
            "Data": f"{name}, {len(x):,} × {x.shape[1]}",
            "Foldline": duration(ours),
            "Forest": duration(theirs),
            "Faster by": times(theirs / ours),
        }
