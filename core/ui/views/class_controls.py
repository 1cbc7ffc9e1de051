"""The Classification page's controls: the few that matter, and the rest folded away."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from core.analysis.class_data import choose_roles, class_data
from core.analysis.replacing import relabelled
from core.discriminant.grid import LIST_SIZES
from core.discriminant.labels import in_class_order
from core.findings import InputError
from core.settings.classification import IMPLY_LINEAR, NO_GROUPS, PRESETS, ClassColumns
from core.stats.folds import DEFAULT_FOLDS
from core.ui import inputs, state, text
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
        control("folds", settings.folds or DEFAULT_FOLDS)
        with st.expander("Log scale and short list"):
            _preparation(control)
        with st.expander("Boundaries and priors"):
            _model(control)
        with st.expander("Repeats and search"):
            control("repeats")
            _gamma_range(control)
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

    def with_label(new: str) -> Mapping[str, object]:
        with state.visit().job("classification"), suppress(InputError):
            return relabelled(settings, control.table, new)
        return {"label": new}

    control.pick("label", names, label, changes=with_label)
    others = [name for name in names if name not in (label, groups) or name in used]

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
        [NO_GROUPS, *(name for name in names if name not in (label, NO_GROUPS))],
        groups or NO_GROUPS,
        changes=lambda new: {"groups": new or NO_GROUPS, "label": label},
        label="Group column (assumed)" if groups and not settings.groups else "Group column",
        format_func=lambda name: "None: rows are independent" if name == NO_GROUPS else name,
    )
    if settings.merge_labels:
        control("merge_labels")


def _preset(control: ClassControls) -> None:
    st.html("<style>.st-key-classification-preset button { padding-inline: .3rem }</style>")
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
        wrap=False,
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
    _priors(control)


def _priors(control: ClassControls) -> None:
    priors, shares = control.in_force.priors, _shares(control)
    by_class = {"By class": shares} if shares else {}
    choices = {"As in the data": None, "Equal": "equal", **by_class}
    is_by_class = isinstance(priors, tuple) and bool(shares)
    control.custom(
        st.selectbox,
        "priors",
        "By class" if is_by_class else "Equal" if priors == "equal" else "As in the data",
        lambda new: {"priors": choices[new]},
        options=list(choices),
        help="How common each class is expected to be among new rows.",
    )
    for place, (name, share) in enumerate(shares.items() if is_by_class else ()):
        control.custom(
            st.number_input,
            "priors",
            share,
            partial(_with_share, shares, name),
            key=f"prior-{place}",
            label=text.safe(f"Prior of {name}"),
            help="The others are scaled, so that the sum stays 1.",
            min_value=min(share, 0.0001),
            max_value=max(share, 0.9999),
            step=0.05,
            format="%g",
        )


def _shares(control: ClassControls) -> dict[str, float]:
    """The priors by name: those that are set, or else the data's. Empty if they are at fault."""
    try:
        data = class_data(control.analysis, state.visit().memo)
        priors = in_class_order(control.in_force, data.classes).priors
    except InputError:
        return {}
    if not isinstance(priors, tuple):
        counts = np.bincount(data.labelled.classes)
        priors = tuple(map(_rounded, counts / counts.sum()))
    return dict(zip(data.classes, priors, strict=True)) if len(priors) == len(data.classes) else {}


def _with_share(shares: dict[str, float], name: str, share: float) -> dict[str, object]:
    scale = (1 - share) / sum(old for other, old in shares.items() if other != name)
    return {
        "priors": {other: _rounded(old * scale) for other, old in shares.items()} | {name: share}
    }


def _rounded(share: float) -> float:
    return float(f"{share:.4g}")
