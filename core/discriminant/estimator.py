"""`RegularizedLDA`: the model behind scikit-learn's estimator conventions."""

from collections.abc import Sequence
from inspect import signature
from typing import Any, Self

import numpy as np

from core.arrays import Floats, Ints, column_names, finite_numbers
from core.discriminant import tuning
from core.discriminant.class_scatter import ClassScatter
from core.discriminant.classifier import Classifier
from core.discriminant.equations import Equations, equations
from core.discriminant.inputs import AnyArray, encode, features_of, training_arrays
from core.discriminant.labels import in_class_order
from core.discriminant.path import PathPoint
from core.discriminant.routing import Routed
from core.findings import InputError, named
from core.settings.classification import DiscriminantSettings as Defaults
from core.settings.keywords import documented, require_known
from core.stats.folds import members
from core.stats.moments import Labelled


class NotFittedError(ValueError, AttributeError):
    """A model was used before `fit`."""


class RegularizedLDA(Routed):
    """Regularized discriminant analysis (ESL 4.3.1), with γ tuned on held-out rows.

    The parameters are checked by `fit`. A fitted model owns its statistics and keeps no row of X.
    The p×p matrices among its attributes are computed when asked for.

    Parameters
    ----------
    """

    def __init__(
        self,
        *,
        gamma: float | None = Defaults.gamma,
        gamma_min: float = Defaults.gamma_min,
        gamma_max: float = Defaults.gamma_max,
        gamma_steps: int | None = Defaults.gamma_steps,
        target: str = Defaults.target,
        tuning: str = Defaults.tuning,
        criterion: str = Defaults.criterion,
        select: str = Defaults.select,
        max_errors: int | None = Defaults.max_errors,
        alpha: float | str = Defaults.alpha,
        priors: str | Sequence[float] | None = Defaults.priors,
        threshold: float | None = Defaults.threshold,
        folds: int | None = Defaults.folds,
        seed: int = Defaults.seed,
    ) -> None:
        self.gamma = gamma
        self.gamma_min = gamma_min
        self.gamma_max = gamma_max
        self.gamma_steps = gamma_steps
        self.target = target
        self.tuning = tuning
        self.criterion = criterion
        self.select = select
        self.max_errors = max_errors
        self.alpha = alpha
        self.priors = priors
        self.threshold = threshold
        self.folds = folds
        self.seed = seed

    def fit(self, X: object, y: object, groups: object = None) -> Self:
        """Tune and fit. Rows with the same value in `groups` are held out together."""
        settings = Defaults(**self.get_params())
        x, classes, codes = training_arrays(X, y)
        group_codes = None if groups is None else encode(groups, "groups")[1]
        if group_codes is not None and len(group_codes) != len(x):
            raise InputError(f"X has {len(x):,} rows and groups has {len(group_codes):,}.")
        settings = in_class_order(settings, list(map(str, classes.tolist())))
        data = Labelled(x, codes, len(classes), group_codes)
        fit = tuning.fit(tuning.split(data, settings.folds, settings.seed), settings)

        self.model_ = fit.classifier
        self.classes_ = classes
        self.n_classes_ = len(classes)
        self.class_counts_ = fit.training.moments.counts
        self.n_samples_, self.n_features_in_ = x.shape
        self.priors_ = fit.training.priors
        self.means_ = fit.training.moments.means
        self.alpha_, self.gamma_ = fit.classifier.alpha, fit.classifier.gamma
        self.path_: list[PathPoint] = fit.path.points(self.alpha_) if fit.path else []
        self._codes = codes
        self._degrees_of_freedom = fit.training.moments.degrees_of_freedom
        del fit  # whose residuals, for wide data, are as large as X
        self._scatters = [
            ClassScatter.of(x, rows, mean)
            for rows, mean in zip(self.class_indices_, self.means_, strict=True)
        ]
        self._columns = tuple(getattr(X, "columns", ()))
        vars(self).pop("feature_names_in_", None)
        if names := column_names(X):
            self.feature_names_in_ = np.array(names, dtype=object)
        return self

    def predict(self, X: object) -> AnyArray:
        chosen = self._model.decide(self._scores(X))
        return self.classes_[chosen]

    def predict_proba(self, X: object) -> Floats:
        return self._model.predict(self._features(X)).probabilities

    def predict_log_proba(self, X: object) -> Floats:
        """Finite even where a probability rounds to zero."""
        scores = self._scores(X)
        scores -= scores.max(axis=1, keepdims=True)
        logs: Floats = scores - np.log(np.exp(scores).sum(axis=1, keepdims=True))
        return logs

    def decision_function(self, X: object) -> Floats:
        """A score per class; for two classes one number, positive where the second wins."""
        scores = self._scores(X) + self._model.decision_shift
        return scores[:, 1] - scores[:, 0] if self.n_classes_ == 2 else scores

    def score(self, X: object, y: object, sample_weight: object = None) -> float:
        """The share of rows predicted correctly, or of their weight."""
        predicted, actual = self.predict(X), np.asarray(y).ravel()
        if len(predicted) != len(actual):
            raise InputError(f"X has {len(predicted):,} rows and y has {len(actual):,}.")
        if sample_weight is None:
            return float(np.mean(predicted == actual))
        weights = finite_numbers(sample_weight, "sample_weight")
        if weights.shape != actual.shape or weights.sum() <= 0:
            raise InputError("sample_weight must have a number per row, and a sum above 0.")
        return float(np.average(predicted == actual, weights=weights))

    @property
    def class_indices_(self) -> list[Ints]:
        return list(members(self._codes, self.n_classes_))

    @property
    def covariance_(self) -> Floats:
        """Σ(γ), ESL 4.14"""
        target = np.diag(self._model.spectrum.target)
        return self.gamma_ * self.pooled_covariance_ + (1 - self.gamma_) * target

    @property
    def pooled_covariance_(self) -> Floats:
        """Σ"""
        return np.asarray(sum(own.matrix() for own in self._scatters) / self._degrees_of_freedom)

    @property
    def class_covariances_(self) -> Floats:
        """Each Σₖ; for a class of one row, Σ."""
        return np.array(
            [
                own.matrix() / (count - 1) if count > 1 else self.pooled_covariance_
                for own, count in zip(self._scatters, self.class_counts_, strict=True)
            ]
        )

    @property
    def coef_(self) -> Floats:
        """A row per class, less the mean row: what all classes share decides nothing."""
        linear = self._linear_equations().linear
        return np.asarray(linear - linear.mean(axis=0))

    @property
    def intercept_(self) -> Floats:
        """Centred, with the threshold included: the largest of `X @ coef_.T + intercept_` wins."""
        constants = self._linear_equations().constants + self._model.decision_shift
        return np.asarray(constants - constants.mean())

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _PARAMETERS}

    def set_params(self, **params: object) -> Self:
        require_known("RegularizedLDA", params, _PARAMETERS)
        vars(self).update(params)
        return self

    def __repr__(self) -> str:
        changed = (
            f"{name}={value!r}"
            for name, value in self.get_params().items()
            if repr(value) != repr(getattr(Defaults, name))
        )
        return f"RegularizedLDA({', '.join(changed)})"

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, Tags, TargetTags

        return Tags("classifier", TargetTags(required=True), classifier_tags=ClassifierTags())

    @property
    def _model(self) -> Classifier:
        if not hasattr(self, "model_"):
            raise NotFittedError("This RegularizedLDA is not fitted yet. Call fit(X, y) first.")
        return self.model_

    def _linear_equations(self) -> Equations:
        if self._model.alpha > 0:
            raise AttributeError("With alpha above 0 the scores are quadratic, not linear.")
        return equations(self._model, self.means_)

    def _scores(self, X: object) -> Floats:
        return self._model.scores(self._features(X))

    def _features(self, X: Any) -> Floats:
        """X as an array. A data frame's columns are matched to the training columns by name."""
        given, wanted = tuple(getattr(X, "columns", ())), self._columns
        if given and wanted and given != wanted:
            if not (absent := sorted(map(str, set(wanted) - set(given)))):
                X = X[list(wanted)]
            elif hasattr(self, "feature_names_in_") and column_names(X):
                raise InputError(f"X lacks the column {named(absent)}.")
        x = features_of(X)
        if x.shape[1] != self.n_features_in_:
            raise InputError(
                f"X has {x.shape[1]} features, but RegularizedLDA is expecting "
                f"{self.n_features_in_} features as input."
            )
        return x


_PARAMETERS = tuple(signature(RegularizedLDA).parameters)
RegularizedLDA.__doc__ = documented(
    RegularizedLDA.__doc__, (Defaults.definitions()[name] for name in _PARAMETERS)
)
