"""A methods paragraph for a paper, written from a result, with the works that it cites."""

from collections.abc import Iterator
from dataclasses import dataclass
from importlib.metadata import version

from core.analysis.classification import Classification
from core.analysis.regression import Regression
from core.findings import counted, listed, named, quoted
from core.preparing.transforms import IDENTITY
from core.present import words
from core.present.two_classes import TwoClasses
from core.regression.robust import newey_west_lags

REFERENCES = {
    "DeLong et al., 1988": "DeLong, E. R., DeLong, D. M. and Clarke-Pearson, D. L. (1988). "
    "Comparing the areas under two or more correlated receiver operating characteristic curves: "
    "a nonparametric approach. Biometrics 44(3):837–845.",
    "Friedman, 1989": "Friedman, J. H. (1989). Regularized discriminant analysis. Journal of the "
    "American Statistical Association 84(405):165–175.",
    "Hastie et al., 2009": "Hastie, T., Tibshirani, R. and Friedman, J. (2009). The Elements of "
    "Statistical Learning, 2nd edition. Springer.",
    "Ledoit and Wolf, 2004": "Ledoit, O. and Wolf, M. (2004). A well-conditioned estimator for "
    "large-dimensional covariance matrices. Journal of Multivariate Analysis 88(2):365–411.",
    "MacKinnon and White, 1985": "MacKinnon, J. G. and White, H. (1985). Some heteroskedasticity-"
    "consistent covariance matrix estimators with improved finite sample properties. Journal of "
    "Econometrics 29(3):305–325.",
    "Newey and West, 1987": "Newey, W. K. and West, K. D. (1987). A simple, positive semi-"
    "definite, heteroskedasticity and autocorrelation consistent covariance matrix. Econometrica "
    "55(3):703–708.",
    "Obuchowski, 1997": "Obuchowski, N. A. (1997). Nonparametric analysis of clustered ROC curve "
    "data. Biometrics 53(2):567–578.",
    "Wilson, 1927": "Wilson, E. B. (1927). Probable inference, the law of succession, and "
    "statistical inference. Journal of the American Statistical Association 22(158):209–212.",
}
"""By the words that cite each."""
_CRITERIA = {
    "errors": "number of errors",
    "balanced": "balanced error rate",
    "log-loss": "log-loss",
    "brier": "Brier score",
}
_TARGETS = {"diagonal": "its diagonal", "scalar": "a multiple of the identity"}


@dataclass(frozen=True)
class Methods:
    paragraph: str

    @classmethod
    def of(cls, result: Classification | Regression) -> "Methods":
        sentences = _line(result) if isinstance(result, Regression) else _classifier(result)
        return cls(" ".join(sentences))

    @property
    def references(self) -> list[str]:
        return [work for citation, work in REFERENCES.items() if citation in self.paragraph]

    def __str__(self) -> str:
        return "\n".join([self.paragraph, "", "References", *self.references])


def software() -> str:
    return f"Foldline {version('foldline')}"


def _classifier(result: Classification) -> Iterator[str]:
    settings, model = result.settings, result.classifier
    columns = counted(len(result.data.design.recipe.features), "feature")
    yield (
        f"We predicted {quoted(settings.label)} ({len(result.classes):,} classes) from {columns} "
        f"of {counted(result.rows_used, 'row')} by regularized discriminant analysis (Friedman, "
        f"1989; Hastie et al., 2009, section 4.3.1), using {software()} with its "
        f"{settings.preset} preset."
    )
    yield from _preparation(result)
    yield (
        f"The pooled covariance had weight γ = {model.gamma:g}, and "
        f"{_TARGETS[result.training.settings.target]} had weight 1 − γ."
    )
    if model.alpha:
        yield (
            f"Each class's own covariance was mixed with that, with weight α = {model.alpha:g}, "
            "giving quadratic boundaries."
        )
    else:
        yield "All classes shared that covariance (α = 0), giving linear boundaries."
    yield from _tuning(result)
    yield from _decision(result)
    yield from _scoring(result)
    yield from _intervals(result)


def _preparation(result: Classification) -> Iterator[str]:
    recipe = result.recipe
    if any(feature.levels for feature in recipe.features):
        yield "Text features were coded as indicators."
    if result.data.labelled.has_gaps:
        yield "Missing numbers were replaced by the training rows' medians."
    if recipe.transformed:
        skewed = counted(len(recipe.transformed), "skewed feature")
        yield f"A log scale was used for {skewed}."
    if result.settings.keep is not None:
        yield (
            f"The model kept {counted(len(recipe.inputs), 'feature')}, ranked by the one-way "
            "F statistic on training rows alone."
        )


def _tuning(result: Classification) -> Iterator[str]:
    settings, path = result.training.settings, result.path
    if settings.gamma is not None:
        yield "The value of γ was set by hand."
    if path is None:
        return
    is_tuned = {
        "γ": settings.gamma is None,
        "α": len(path.alphas) > 1,
        "whether to use a log scale": settings.transform == "auto",
        "the number of features": settings.keep == "auto",
    }
    how = f"{result.settings.folds}-fold cross-validation"
    if settings.tuning == "holdout":
        how = "one 80/20 split"
    elif path.rows < result.rows_used:
        how += f" of a sample of {path.rows:,} rows"
    if tuned := [name for name, searched in is_tuned.items() if searched]:
        yield f"We chose {_joined(tuned)} by the {_CRITERIA[settings.criterion]} in {how}."
    if settings.gamma is None and (settings.gamma_min, settings.gamma_max) != (0, 1):
        yield f"The search for γ ran from {settings.gamma_max:g} to {settings.gamma_min:g}."
    if settings.gamma is None and settings.max_errors is not None:
        yield f"It was set to stop at more than {counted(settings.max_errors, 'error')}."
    if settings.gamma is None and settings.select == "one-se":
        yield (
            "Of the γ within one standard error of the best, we took the nearest to the "
            "Ledoit-Wolf estimate (Ledoit and Wolf, 2004)."
        )
    if settings.calibrates:
        yield "Probabilities were calibrated by one temperature, fitted to held-out rows."


def _decision(result: Classification) -> Iterator[str]:
    settings = result.settings
    if settings.priors is None:
        yield "Priors were the classes' shares of the training rows."
    elif settings.priors == "equal":
        yield "Priors were equal."
    else:
        shares = zip(result.classes, result.training.priors, strict=True)
        yield f"Priors were set to {listed(f'{p:.3g} for {quoted(name)}' for name, p in shares)}."
    if test := TwoClasses.of(result):
        yield (
            f"The positive class, {quoted(test.positive)}, was predicted above a probability of "
            f"{test.threshold:g}."
        )


def _scoring(result: Classification) -> Iterator[str]:
    settings, evaluation = result.settings, result.evaluation
    rows, folds = counted(evaluation.rows, "row"), f"{settings.folds}-fold cross-validation"
    tuned_on = len(result.data.design.rows)
    if in_batches := tuned_on < result.rows_used:
        yield (
            f"The table was read in batches: the model was prepared and tuned on a sample of "
            f"{tuned_on:,} rows, then fitted to all."
        )
    if evaluation.kind == "test":
        file = quoted(evaluation.scored.design.table.name)
        yield f"Accuracy was measured on {rows} of a separate test file, {file}."
        if result.data.groups and settings.score_known_groups:
            yield "Test rows were scored even if their group was among the training rows."
    elif evaluation.kind == "nested":
        yield (
            f"Accuracy was estimated by nested {folds}, with all preparation and tuning repeated "
            "without each held-out fold."
        )
    else:
        among = f" of the {rows} outside that sample" * in_batches
        yield f"Accuracy was estimated by {folds}{among}."
    if evaluation.kind == "test" and result.path is None:
        yield f"The seed ({settings.seed}) played no part in the fit."
    elif result.data.groups:
        yield (
            f"Rows with the same {quoted(settings.groups)} were held out together "
            f"(seed {settings.seed})."
        )
    else:
        dealt = "at random" if in_batches else "at random, stratified by class"
        yield f"Rows were split {dealt} (seed {settings.seed})."
    if len(result.repeats) > 1:
        yield f"This was done with {len(result.repeats)} consecutive seeds; we report the first."


def _intervals(result: Classification) -> Iterator[str]:
    evaluation = result.evaluation
    grouped = evaluation.scored.groups is not None
    low, high = map(words.percent, evaluation.interval)
    effective = ", on the effective number of independent rows" * grouped
    yield (
        f"Accuracy was {words.percent(evaluation.accuracy)}, with a 95% Wilson interval of {low} "
        f"to {high}{effective} (Wilson, 1927)."
    )
    if (test := TwoClasses.of(result)) and test.scores["AUC"]:
        clustered = ", extended to groups (Obuchowski, 1997)" * grouped
        yield f"The AUC's interval was DeLong's (DeLong et al., 1988){clustered}."
    if evaluation.sample_rows:
        yield f"AUC was computed from a sample of {evaluation.sample_rows:,} scored rows."


def _line(result: Regression) -> Iterator[str]:
    fit, settings, line = result.fit, result.settings, result.line
    yield (
        f"We fitted a linear regression (Hastie et al., 2009, section 3.2) of "
        f"{quoted(result.y_name)} on {named(fit.predictors)}, with an intercept, to "
        f"{counted(result.rows_used, 'row')}, using {software()}."
    )
    if any(term.level is not None for term in line.terms):
        yield "Text columns were coded as indicators against a reference level."
    if line.is_sampled:
        yield (
            "The table was read in batches: the fit and its errors used every row, and the "
            "assumptions were checked on a sample."
        )
    yield _estimation(result)
    order = f"shuffled with seed {settings.seed}" if settings.shuffle else "in file order (no seed)"
    roles = ", training on each fold and testing on the rest" * settings.train_on_fold
    units = f" in the units of {quoted(line.response)}" * (line.data.y_scale != IDENTITY)
    yield (
        f"Prediction error was estimated by {len(fit.folds)}-fold cross-validation{roles}, with "
        f"rows {order}, as the mean of the folds' root mean squared errors{units}."
    )
    yield from _standard_errors(result)
    if result.inverse:
        yield "Values of x were read back from y through the least-squares line."


def _estimation(result: Regression) -> str:
    fit, settings = result.fit, result.settings
    if settings.method == "exact":
        return "The coefficients were found by ordinary least squares."
    step = "an adaptive step, starting at" if settings.method == "adaptive" else "a fixed step of"
    outcome = "converged" if fit.settled else "had not settled at the least-squares solution"
    return (
        f"The squared error was minimised by gradient descent with {step} "
        f"{settings.learning_rate:g}, which {outcome} after "
        f"{counted(int(fit.descent.trace.steps[-1]), 'step')}."
    )


def _standard_errors(result: Regression) -> Iterator[str]:
    subject = "Standard errors, 95% intervals and p-values of the least-squares coefficients"
    if (robust := result.line.trust.robust) is None:
        yield f"{subject} were the classical ones."
        return
    if robust.kind == "HC3":
        yield (
            f"{subject} used the HC3 estimator (MacKinnon and White, 1985), chosen because the "
            "residuals' spread was unequal."
        )
    else:
        lags = counted(newey_west_lags(result.rows_used), "lag")
        yield (
            f"{subject} used the Newey-West estimator with {lags} (Newey and West, 1987), chosen "
            "because the residuals were correlated in file order."
        )
    if not result.settings.robust_predictions:
        yield "Prediction intervals were the classical ones."


def _joined(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
