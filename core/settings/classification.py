"""The settings of a discriminant analysis."""

from dataclasses import dataclass

from core import limits
from core.findings import Fix, InputError
from core.settings.base import Settings, setting
from core.settings.kinds import Choice, Flag, Name, Names, Number, Priors, Whole


@dataclass(frozen=True, kw_only=True)
class DiscriminantSettings(Settings):
    gamma: float | None = setting(
        None,
        Number(0, 1),
        "Gamma",
        "Fix γ and skip the search. At 1 the model is plain LDA; at 0 it ignores correlations "
        "between features. scikit-learn's shrinkage and klaR's gamma are 1 − γ with the scalar "
        "target; scikit-learn divides by N, so its probabilities differ slightly.",
    )
    gamma_min: float = setting(0.0, Number(0, 1), "Lowest gamma", "The last γ that is tried.")
    gamma_max: float = setting(1.0, Number(0, 1), "Highest gamma", "The first γ that is tried.")
    gamma_steps: int = setting(101, Whole(1), "Gamma steps", "How many evenly spaced γ to try.")
    target: str = setting(
        "diagonal",
        Choice("diagonal", "scalar"),
        "Target",
        "What γ shrinks the covariance towards. diagonal: each feature's own variance, so units "
        "do not matter. scalar: one variance for all, which suits features that share a unit.",
    )
    tuning: str = setting(
        "kfold",
        Choice("kfold", "holdout"),
        "Tuning",
        "Judge each γ on every fold in turn (kfold), or on one 80/20 split (holdout).",
    )
    criterion: str = setting(
        "errors",
        Choice("errors", "balanced", "log-loss"),
        "Criterion",
        "What the search lowers. errors: wrong rows. balanced: the mean of the classes' error "
        "rates, so small classes count equally. log-loss: confident wrong probabilities.",
    )
    select: str = setting(
        "lowest",
        Choice("lowest", "one-se"),
        "Selection rule",
        "lowest: the γ that scored best. one-se: of those within one standard error of the "
        "best, the nearest to the Ledoit-Wolf estimate; steadier on small samples.",
    )
    max_errors: int | None = setting(
        None, Whole(0), "Stop above", "End the search at the first γ with more errors than this."
    )
    alpha: float | str = setting(
        0.0,
        Number(0, 1, word="auto"),
        "Alpha",
        "How far each class has a covariance of its own: 0 gives straight boundaries (LDA), "
        "1 curved ones (QDA). auto tunes it together with γ.",
    )
    priors: str | tuple[float, ...] | None = setting(
        None,
        Priors(),
        "Priors",
        "How common each class is expected to be: equal, or one share per class in sorted "
        "order. Otherwise the shares in the data.",
    )
    threshold: float | None = setting(
        None,
        Number(0, 1, exclusive=True),
        "Threshold",
        "With two classes, predict the second when its probability exceeds this; otherwise 0.5.",
    )
    folds: int | None = setting(
        None,
        Whole(2),
        "Folds",
        "The rows are cut into this many parts (5 unless set), and each is predicted by a model "
        "fitted to the others.",
    )
    seed: int = setting(0, Whole(0), "Seed", "The same seed always gives the same folds.")

    def __post_init__(self) -> None:
        super().__post_init__()
        limits.GAMMA_STEPS.check(
            self.gamma_steps, f"A search of {self.gamma_steps:,} steps", "Use fewer."
        )
        if self.gamma_min > self.gamma_max:
            raise InputError(
                f"gamma_min ({self.gamma_min:g}) is above gamma_max ({self.gamma_max:g}).",
                "Swap them.",
                Fix("Swap them", {"gamma_min": self.gamma_max, "gamma_max": self.gamma_min}),
            )

    @property
    def searches(self) -> bool:
        return self.gamma is None or self.alpha == "auto"


@dataclass(frozen=True, kw_only=True)
class ClassColumns(Settings):
    label: str | None = setting(
        None, Name(), "Class column", "The column that says which class each row is."
    )
    features: tuple[str, ...] | None = setting(
        None,
        Names(),
        "Features",
        "The columns to tell the classes apart by; otherwise all but identifiers, dates, "
        "free text, and constant or mostly empty columns.",
    )
    exclude: tuple[str, ...] = setting((), Names(), "Leave out", "Columns not to use as features.")
    groups: str | None = setting(
        None,
        Name(),
        "Group column",
        "Rows with the same value here, such as replicates of one plant, stay in one fold, "
        "so that none is predicted from its own twin.",
    )
    merge_labels: bool = setting(
        False,
        Flag(),
        "Merge similar labels",
        "Treat labels that differ only in case or final zeros as one.",
    )


@dataclass(frozen=True, kw_only=True)
class ClassificationSettings(DiscriminantSettings, ClassColumns):
    pass


PRESETS = {
    "Recommended": {"target": "diagonal", "tuning": "kfold"},
    "Textbook": {"target": "scalar", "tuning": "holdout"},
}
