"""For the course: compare learning rates."""

from dataclasses import dataclass

from core.analysis.regression import FittedLine
from core.regression.convergence import Verdict, verdict
from core.regression.descent import Trace, descend

MOST_COMPARED_STEPS = 20_000


@dataclass(frozen=True, eq=False)
class RateTrial:
    learning_rate: float
    trace: Trace
    verdict: Verdict


def compare_rates(line: FittedLine) -> list[RateTrial]:
    """The fixed descent at the chosen learning rate and at its neighbours by factors of ten."""
    surface, chosen = line.fit.descent.surface, line.fit.settings
    trials = []
    for factor in (0.01, 0.1, 1, 10):
        settings = chosen.changed(
            method="fixed",
            learning_rate=chosen.learning_rate * factor,
            iterations=min(chosen.iterations, MOST_COMPARED_STEPS),
        )
        if factor == 1 and chosen.method == "fixed":
            trials.append(RateTrial(chosen.learning_rate, line.fit.descent.trace, line.fit.verdict))
        else:
            trace = descend(surface, settings)
            trials.append(
                RateTrial(settings.learning_rate, trace, verdict(surface, trace, settings))
            )
    return trials
