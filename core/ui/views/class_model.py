"""The Classification tabs that open up the model."""

import streamlit as st

from core.analysis.classification import Classification
from core.discriminant.projection import Projection
from core.present import choice_words, class_tables
from core.present.charts import class_map, shortlist
from core.ui import widgets

MOST_COVARIANCE_FEATURES = 60


def projection(result: Classification) -> None:
    axes = Projection(result.classifier)
    if not axes.shares.any():
        st.info("The classes have the same means, so there is no direction to look along.")
        return
    st.caption(class_map.caption(result))
    with widgets.room_for(len(result.classes)):
        widgets.chart(
            class_map.class_map(result, axes), "map", "The classes on the discriminant axes"
        )
    widgets.table_download(lambda: class_map.places(result, axes), "Places on the axes")


def features(result: Classification) -> None:
    if result.shortlist is not None:
        st.caption(choice_words.SHORTLIST)
        figure = shortlist.accuracy_by_size(result.shortlist, len(result.recipe.inputs))
        widgets.chart(figure, "sizes", "Accuracy against the number of features kept")
        tables = class_tables.shortlist(result).items()
        for column, (title, table) in zip(st.columns([3, 2]), tables, strict=True):
            with column:
                widgets.table(table, title)
    ranked = class_tables.separating_features(result, Projection(result.classifier))
    st.caption(
        "How far one standard deviation of each feature moves a row along the map's axes. "
        "Correlated features share their weight, so the table also shows what each does alone."
    )
    widgets.chart(class_map.feature_weights(ranked), "weights", "The weightiest features")
    widgets.table(ranked, "Separating features")


def parameters(result: Classification) -> None:
    st.subheader("Discriminant equations", anchor=False)
    if (equations := class_tables.discriminant_equations(result)) is None:
        st.info("With α above 0 and this many features, the equations have too many terms to list.")
    else:
        st.caption(f"{choice_words.using_equations(result)} The download has all the digits.")
        widgets.table(equations, "Discriminant equations")
    if (preparation := class_tables.needed_preparation(result)) is not None:
        st.subheader("Preparing a row", anchor=False)
        st.caption(choice_words.PREPARATION)
        widgets.table(preparation, "Preparing a row")

    left, right = st.columns([2, 3])
    with left:
        st.subheader("Priors", anchor=False)
        widgets.table(class_tables.priors(result), "Priors")
    with right:
        st.subheader("Class means", anchor=False)
        widgets.table(class_tables.means(result), "Class means")
    with st.expander("Covariances", key="covariances", on_change="rerun") as box:
        if box.open:
            _covariances(result)


def _covariances(result: Classification) -> None:
    names = ["All classes, pooled", *result.classes]
    place = st.selectbox("Covariance of", range(len(names)), format_func=names.__getitem__)
    pair = class_tables.covariances(result, place - 1 if place else None, MOST_COVARIANCE_FEATURES)
    for title, matrix in zip(("Before regularisation", "After regularisation"), pair, strict=True):
        st.markdown(f"**{title}**")
        widgets.table(matrix, title)
    if len(result.recipe.inputs) > MOST_COVARIANCE_FEATURES:
        st.caption(
            f"The first {MOST_COVARIANCE_FEATURES} features. Python gives the whole matrices."
        )
