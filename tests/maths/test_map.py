import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import eigh, orthogonal_procrustes

from core import classify
from core.discriminant.projection import Projection
from core.present.charts import class_map


def table(rows, width, gap, classes=4, seed=0):
    labels = np.arange(rows) % classes
    x = np.random.default_rng(seed).normal(size=(rows, width))
    x += gap * (np.arange(width) % classes == labels[:, None]) * (1 + labels[:, None] / 4)
    return pd.DataFrame(x).add_prefix("g").assign(kind=[f"c{k}" for k in labels])


def places(result):
    return class_map.places(result, Projection(result.classifier))


def share_between_classes(frame):
    axes = frame.filter(like="Axis")
    return axes.groupby(frame["Class"]).transform("mean").var().sum() / axes.var().sum()


@pytest.mark.parametrize("settings", [{}, {"keep": 20}], ids=["all features", "a shortlist"])
def test_noise_is_a_cloud_and_real_classes_are_clusters(settings):
    noise, real = (classify(table(60, 600, gap), label="kind", **settings) for gap in (0, 2))
    assert share_between_classes(places(noise)) < 0.2
    assert share_between_classes(places(real)) > 0.8


def test_a_fold_is_placed_by_fishers_axes_of_the_other_folds():
    frame = table(80, 5, 2)
    result = classify(frame, label="kind", preset="linear", gamma=1)
    x, labels = frame.iloc[:, :5].to_numpy(), np.arange(80) % 4

    def fisher(rows):
        means = np.array([x[rows][labels[rows] == k].mean(axis=0) for k in range(4)])
        residuals, centred = x[rows] - means[labels[rows]], means - means.mean(axis=0)
        axes = eigh(centred.T @ centred, residuals.T @ residuals / (len(rows) - 4))[1][:, :1:-1]
        axes = axes * np.sign((means[-1] - means[0]) @ axes)
        return centred @ axes, (x - means.mean(axis=0)) @ axes

    final, drawn = fisher(np.arange(80))[0], places(result).filter(like="Axis").to_numpy()
    for fold in result.fit.rows.folds:
        means, seen = fisher(np.setdiff1d(np.arange(80), fold))
        turn = orthogonal_procrustes(means, final)[0]
        assert_allclose(drawn[fold], (seen[fold] @ turn)[:, :2], atol=1e-8)


def test_a_test_file_is_drawn_with_its_gaps_and_new_classes():
    test = table(9, 4, 3, classes=3, seed=1)
    test.loc[0, "kind"], test.loc[1, "g0"] = "new", np.nan
    result = classify(table(40, 4, 3, classes=2), test=test, label="kind", missing="fill")
    frame = places(result)
    assert list(frame["Class"]) == list(test["kind"])
    assert frame["Axis 1"].notna().all()
    figure = class_map.class_map(result, Projection(result.classifier))
    assert [trace.name for trace in figure.data[1:-1]] == ["c0", "c1", "c2", "new"]
    assert class_map.caption(result).startswith("The test file's rows")


def test_a_sample_is_drawn_where_the_download_puts_it():
    result = classify(table(4000, 4, 2), label="kind")
    frame = places(result).set_index("Line")
    traces = class_map.class_map(result, Projection(result.classifier)).data[1:-1]
    assert [len(trace.x) for trace in traces] == [750] * 4
    for trace in traces:
        listed = frame.loc[trace.customdata]
        assert set(listed["Class"]) == {trace.name}
        assert_allclose(np.c_[trace.x, trace.y], listed[["Axis 1", "Axis 2"]], atol=1e-5)
    assert "3,000 of the 4,000 are drawn." in class_map.caption(result)


def test_a_class_of_one_row_is_placed_by_a_fit_without_that_class():
    frame = table(41, 4, 4, classes=2)
    frame.loc[40, "kind"] = "lone"
    found = places(classify(frame, label="kind"))
    assert np.isfinite(found.filter(like="Axis")).all(axis=None)
    assert share_between_classes(found) > 0.8
