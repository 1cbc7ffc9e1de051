"""Where rows lie on the discriminant axes for a fit that never saw them.

With many features, the axes pull their own training rows into clusters whatever the labels are.
"""

import numpy as np

from core.arrays import Floats, Ints
from core.discriminant.projection import Projection
from core.discriminant.threads import threads_for
from core.discriminant.tuning import Fit, rows_without_each
from core.stats.moments import Partition


def held_out_places(fit: Fit, axes: Projection, rows: Ints) -> Floats:
    """Each is placed by the final choice of model, prepared and fitted without the row's fold."""
    partition = Partition(fit.rows.data, fit.rows.folds)
    places = np.empty((len(rows), len(axes.shares)))
    with threads_for(partition.data.x):
        for fold, others in rows_without_each(partition, fit.rows.settings):
            own = np.isin(rows, partition.folds[fold])
            training = others.training(fit.choice.variant)
            seen = Projection(training.classifier(fit.choice.alpha, fit.choice.gamma))
            places[own] = seen.aligned(training.data.x[rows[own]], onto=axes)
    return places
