"""The settings of a discriminant analysis."""

from dataclasses import dataclass
from typing import Any

from core import limits
from core.findings import Fix, InputError
from core.settings.base import Settings, setting, unset
from core.settings.kinds import Choice, Flag, Name, Names, Number, Priors, Whole

NO_GROUPS = "none"


@dataclass(frozen=True, kw_only=True)
class SharedSettings(Settings):
    """Those that no preset decides."""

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
    max_errors: int | None = setting(
        None, Whole(0), "Stop above", "End the search at the first γ with more errors than this."
    )
    priors: str | tuple[Any, ...] | None = setting(
        None,
        Priors(),
        "Priors",
        "How common each class is expected to be: equal, or a share for each, by name or in "
        "sorted order. Otherwise the shares in the data.",
    )
    threshold: float | None = setting(
        None,
        Number(0, 1, exclusive=True),
        "Threshold",
        "With two classes, predict the positive one (the second, unless you name it) when its "
        "probability exceeds this; otherwise 0.5.",
    )
    folds: int | None = setting(
        None,
        Whole(2),
        "Folds",
        "The rows are cut into this many parts (5 unless set), and each is predicted by a model "
        "fitted to the others.",
    )
    seed: int = setting(0, Whole(0), "Seed", "The same seed always gives the same folds.")
    keep: int | str | None = setting(
        None,
        Whole(1, word="auto"),
        "Keep the best features",
        "Use only this many features: those that best tell the classes apart alone, chosen again "
        "inside each fold. auto tunes the number.",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.gamma_min > self.gamma_max:
            raise InputError(
                f"gamma_min ({self.gamma_min:g}) is above gamma_max ({self.gamma_max:g}).",
                "Swap them.",
                Fix("Swap them", {"gamma_min": self.gamma_max, "gamma_max": self.gamma_min}),
            )


@dataclass(frozen=True, kw_only=True)
class DiscriminantSettings(SharedSettings):
    """Everything that a fit needs. The defaults are those of the linear preset."""

    preset: str = setting(
        "linear",
        Choice("recommended", "linear", "textbook"),
        "Preset",
        "recommended tunes γ, curved boundaries and a log scale, and calibrates the probabilities. "
        "linear tunes γ by errors. textbook is ESL's equation 4.14 on the raw features, tuned on "
        "one 80/20 split. The default is recommended, or linear if you set how γ or α is found.",
    )
    gamma_steps: int | None = setting(
        101,
        Whole(1),
        "Gamma steps",
        "How many evenly spaced γ to try. Otherwise 101, or a shorter list under recommended.",
    )
    target: str = setting(
        "diagonal",
        Choice("diagonal", "scalar"),
        "Target",
        "What γ shrinks the covariance towards. diagonal: each feature's own variance, so units "
        "do not matter. scalar: one variance for all, which suits features that share a unit. "
        "The default is diagonal, or scalar under textbook.",
    )
    tuning: str = setting(
        "kfold",
        Choice("kfold", "holdout"),
        "Tuning",
        "Judge each γ on every fold in turn (kfold), or on one 80/20 split (holdout). "
        "The default is kfold, or holdout under textbook.",
    )
    criterion: str = setting(
        "errors",
        Choice("errors", "balanced", "log-loss", "brier"),
        "Criterion",
        "What the search lowers. errors: wrong rows. balanced: the mean of the classes' error "
        "rates, so small classes count equally. log-loss: confident wrong probabilities. "
        "brier: the squared error of the probabilities, which is smooth where error counts tie. "
        "The default is brier under recommended, and otherwise errors.",
    )
    select: str = setting(
        "lowest",
        Choice("lowest", "one-se"),
        "Selection rule",
        "lowest: the γ that scored best. one-se: of those within one standard error of the "
        "best, the nearest to the Ledoit-Wolf estimate; steadier on small samples. "
        "The default is lowest.",
    )
    alpha: float | str = setting(
        0.0,
        Number(0, 1, word="auto"),
        "Alpha",
        "How far each class has a covariance of its own: 0 gives straight boundaries (LDA), "
        "1 curved ones (QDA). auto tunes it together with γ. "
        "The default is auto under recommended, and otherwise 0.",
    )
    transform: str = setting(
        "none",
        Choice("auto", "none", "log"),
        "Log scale",
        "Put skewed columns on a log scale (log), leave them (none), or try both (auto). "
        "The default is auto under recommended, and otherwise none.",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        check_gamma_steps(self.gamma_steps)

    @property
    def calibrates(self) -> bool:
        return self.preset == "recommended"

    @property
    def searches(self) -> bool:
        tuned = "auto" in (self.alpha, self.transform, self.keep)
        return self.gamma is None or tuned or self.calibrates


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
        "so that none is predicted from its own twin. Found for you, unless it is none.",
    )
    score_known_groups: bool = setting(
        False,
        Flag(),
        "Score known subjects too",
        "Also score a test file's rows whose group is among the training rows.",
    )
    merge_labels: bool = setting(
        False,
        Flag(),
        "Merge similar labels",
        "Treat labels that differ only in case or final zeros as one.",
    )


@dataclass(frozen=True, kw_only=True)
class ClassificationSettings(SharedSettings, ClassColumns):
    """What the user has set. None is whatever the preset does."""

    preset: str | None = unset(DiscriminantSettings, "preset")
    gamma_steps: int | None = unset(DiscriminantSettings, "gamma_steps")
    target: str | None = unset(DiscriminantSettings, "target")
    tuning: str | None = unset(DiscriminantSettings, "tuning")
    criterion: str | None = unset(DiscriminantSettings, "criterion")
    select: str | None = unset(DiscriminantSettings, "select")
    alpha: float | str | None = unset(DiscriminantSettings, "alpha")
    transform: str | None = unset(DiscriminantSettings, "transform")
    positive: str | None = setting(
        None,
        Name(),
        "Positive class",
        "Of two classes, the one that you look for. Sensitivity and the threshold refer to it.",
    )
    repeats: int = setting(
        1,
        Whole(1, 100),
        "Repeats",
        "Score this many times, each with other folds, to see how much is the luck of the deal.",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        check_gamma_steps(self.gamma_steps)

    @property
    def discriminant(self) -> DiscriminantSettings:
        given = {name: getattr(self, name) for name in DiscriminantSettings.definitions()}
        given = {name: value for name, value in given.items() if value is not None}
        preset = self.preset or ("linear" if given.keys() & IMPLY_LINEAR else "recommended")
        given["preset"] = preset
        return DiscriminantSettings(**PRESETS[preset] | given)


def check_gamma_steps(steps: int | None) -> None:
    limits.GAMMA_STEPS.check(steps or 0, f"A search of {steps or 0:,} steps", "Use fewer.")


PRESETS: dict[str, dict[str, Any]] = {
    "recommended": {
        "alpha": "auto",
        "transform": "auto",
        "criterion": "brier",
        "gamma_steps": None,
    },
    "linear": {},
    "textbook": {"target": "scalar", "tuning": "holdout"},
}
IMPLY_LINEAR = frozenset(
    ("gamma", "alpha", "target", "tuning", "criterion", "select", "gamma_steps", "max_errors")
)
"""Given without a preset, these mean the linear one."""
