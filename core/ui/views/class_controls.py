"""The Classification page's controls: the few that matter, and the rest folded away."""

from typing import Any

import streamlit as st

from core.analysis.class_data import choose_roles, class_data
from core.analysis.replacing import relabelled
from core.discriminant.grid import LIST_SIZES
from core.findings import InputError
from core.settings.classification import IMPLY_LINEAR, PRESETS, ClassColumns
from core.stats.folds import DEFAULT_FOLDS
from core.ui import inputs, state
from core.ui.widgets import Controls

MOST_LISTED_FEATURES = 7
"""With more columns than this, the few that are left out are listed instead."""
NO_OVERRIDES = dict.fromkeys((*sorted(IMPLY_LINEAR), "transform"))


class ClassControls(Controls):
    """Shows the value in force, and stays on the preset when one of its parts is changed."""

    def __init__(self) -> None:
        super().__init__("classification")
        self.in_force = self.analysis.classification.discriminant

    def change(self, **changes: Any) -> None:
        preset = state.analysis(self.page).classification.discriminant.preset
        super().change(**({"preset": preset} if changes.keys() & IMPLY_LINEAR else {}) | changes)

    def _stored(self, name: str) -> Any:
        return self.in_force.values().get(name, super()._stored(name))


def sidebar() -> None:
    control = ClassControls()
    settings = control.analysis.classification
    with st.sidebar:
        _columns(control)
        _preset(control)
        _gamma_range(control)
        control("folds", settings.folds or DEFAULT_FOLDS)
        with st.expander("Log scale and short list"):
            _preparation(control)
        with st.expander("Boundaries and priors"):
            _model(control)
        with st.expander("Repeats and search"):
            control("repeats")
            _search(control)
        with st.expander("Test file and seed", expanded=control.analysis.test is not None):
            help_text = "Score on these rows, not by folds. Columns are matched by name."
            inputs.extra_file_uploader("classification", "test", "Test file", help_text)
            control("seed")


def _columns(control: Controls) -> None:
    settings, memo = control.analysis.classification, state.visit().memo
    table = control.analysis.table(memo)
    names = [column.name for column in table.columns]
    try:
        roles = memo(choose_roles, table, settings.part(ClassColumns))
        label, groups = roles.label.name, roles.groups.name if roles.groups else None
        used = [column.name for column in roles.features]
    except InputError:
        label, groups, used = None, None, []

    control.pick("label", names, label, changes=lambda new: relabelled(settings, table, new))
    others = [name for name in names if name not in (label, groups)]

    def using(features: list[str]) -> dict[str, object]:
        return {"features": features, "exclude": (), "label": label}

    def all_but(dropped: list[str]) -> list[str]:
        unwanted = set(dropped)
        return [name for name in others if name not in unwanted]

    if len(others) <= MOST_LISTED_FEATURES:
        control.pick("features", others, used, changes=using, wrap=True)
    else:
        control.pick(
            "exclude",
            others,
            all_but(used) if label else [],
            changes=lambda new: using(all_but(new)),
            placeholder=f"Using all {len(used):,} features",
        )
    control.pick(
        "groups",
        [name for name in names if name != label],
        groups,
        changes=lambda new: {"groups": new, "label": label},
        placeholder="None: rows are independent",
    )
    if settings.merge_labels:
        control("merge_labels")


def _preset(control: ClassControls) -> None:
    control.custom(
        st.segmented_control,
        "preset",
        control.in_force.preset.title(),
        lambda new: NO_OVERRIDES | {"preset": new.lower()},
        help="Recommended also tries curved boundaries and a log scale, and calibrates the "
        "probabilities. Linear tunes only γ. Textbook is ESL's equation 4.14 on the raw features, "
        "tuned on one 80/20 split.",
        options=[name.title() for name in PRESETS],
        required=True,
        width="stretch",
    )
    untouched = control.analysis.classification.changed(
        **NO_OVERRIDES, preset=control.in_force.preset
    )
    if untouched.discriminant != control.in_force:
        st.button(
            "Undo changes to the preset",
            on_click=control.change,
            kwargs=NO_OVERRIDES,
            type="tertiary",
        )


def _gamma_range(control: Controls) -> None:
    settings = control.analysis.classification
    control.custom(
        st.slider,
        "gamma_min",
        (settings.gamma_min, settings.gamma_max),
        lambda ends: {"gamma_min": ends[0], "gamma_max": ends[1]},
        label="Gamma range",
        help="The γ to try. At 1 the model is plain LDA; at 0 it ignores correlations between "
        "features. scikit-learn's shrinkage is 1 − γ with the scalar target.",
        min_value=0.0,
        max_value=1.0,
    )


def _preparation(control: ClassControls) -> None:
    control("transform")
    keep = None if control.in_force.keep is None else str(control.in_force.keep)
    sizes = list(dict.fromkeys(["auto", *map(str, LIST_SIZES), keep or "auto"]))
    control.pick("keep", sizes, keep, accept_new_options=True, placeholder="All of them")


def _search(control: Controls) -> None:
    control("gamma_steps", placeholder="Automatic")
    for name in ("target", "tuning", "criterion", "select"):
        control(name)
    control("max_errors", placeholder="Never stop")


def _model(control: ClassControls) -> None:
    settings = control.in_force
    tuned = settings.alpha == "auto"
    control.custom(
        st.toggle,
        "alpha",
        tuned,
        lambda on: {"alpha": "auto" if on else 0},
        key="tune_alpha",
        label="Tune alpha",
        help="Try curved boundaries as well as straight ones.",
    )
    if not tuned:
        control.custom(st.slider, "alpha", min_value=0.0, max_value=1.0)
    priors = settings.priors and settings.definitions()["priors"].kind.spell(settings.priors)
    choices = list(dict.fromkeys(["equal", str(priors or "equal")]))
    control.pick("priors", choices, priors, accept_new_options=True, placeholder="As in the data")
    if settings.threshold is not None or _has_two_classes(control):
        control.custom(
            st.slider,
            "threshold",
            settings.threshold or 0.5,
            lambda new: {"threshold": None if new == 0.5 else new},
            min_value=min(settings.threshold or 0.01, 0.01),
            max_value=max(settings.threshold or 0.99, 0.99),
        )


def _has_two_classes(control: Controls) -> bool:
    try:
        return len(class_data(control.analysis, state.visit().memo).classes) == 2
    except InputError:
        return False
