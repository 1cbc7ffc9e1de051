"""Every table of a discriminant analysis, with the scores marked by what is in force."""

import pandas as pd

from core.analysis.classification import Classification
from core.present import class_tables, in_force
from core.present.two_classes import TwoClasses


def every_table(result: Classification) -> dict[str, pd.DataFrame]:
    tables, test = class_tables.every_table(result), TwoClasses.of(result)
    titles = "Confusion matrix", "Scores per class"
    scores = {title: in_force.noted(tables.pop(title), result) for title in titles}
    return scores | (test.tables() if test else {}) | tables
