"""HTML from templates, which escape every value."""

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from core.analysis.evaluation import Evaluation
from core.arrays import Ints
from core.present.charts.style import FEW_CLASSES, abbreviations, colour
from core.present.words import percent

MOST_CLASSES_IN_MATRIX = 30
MOST_MISTAKES = 5
LONGEST_LABEL = 60

_templates = Environment(
    loader=PackageLoader("core.present"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
)
_templates.filters |= {"percent": percent, "colour": colour, "count": "{:,}".format}


def render(template: str, **values: object) -> Markup:
    return Markup(_templates.get_template(template).render(**values))


def confusion_table(
    evaluation: Evaluation,
    percentages: bool = False,
    most: int = MOST_CLASSES_IN_MATRIX,
    clickable: bool = False,
) -> Markup:
    """The matrix of the `most` most confused classes. Many classes' commonest mistakes lead it."""
    names, counts = evaluation.scored.classes, evaluation.confusion
    mistakes = _mistakes(counts)
    by_confusion = dict.fromkeys([*mistakes.ravel().tolist(), *range(len(names))])
    return render(
        "confusion.html",
        names=names,
        labels=abbreviations(names, LONGEST_LABEL),
        counts=counts.tolist(),
        totals=counts.sum(axis=1).tolist(),
        shown=sorted(list(by_confusion)[:most]),
        mistakes=mistakes[:MOST_MISTAKES].tolist(),
        crowded=len(names) > FEW_CLASSES,
        percentages=percentages,
        clickable=clickable,
    )


def class_matrices(evaluation: Evaluation, classes: slice = slice(None)) -> Markup:
    """Each class's 2×2 matrix. As plain HTML, 200 of them paint faster than one chart."""
    per_class = list(enumerate(evaluation.per_class.items()))[classes]
    return render("class_matrices.html", per_class=per_class)


def _mistakes(counts: Ints) -> Ints:
    """Pairs of an actual class and another that it was taken for, the commonest first."""
    pairs = np.argwhere(counts - np.diag(counts.diagonal()))
    return pairs[np.argsort(-counts[tuple(pairs.T)], kind="stable")]
