"""A classification in batches gives the model that all the rows in memory would."""

import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from core.analysis.classification import run_classification
from core.analysis.request import Analysis
from core.batches import files, sample
from core.batches.classification import classify_in_batches
from core.batches.dataset import open_dataset
from core.batches.workers import Workers, local_workers
from core.findings import InputError
from core.present import as_json, figures, score_tables, text
from core.present.charts import class_map
from core.present.two_classes import TwoClasses
from core.reading.source import open_source
from core.settings.classification import ClassificationSettings
from core.settings.reading import PlanSettings, ReadSettings
from core.storage import model_file

ROWS, FEATURES = 6000, ["a", "b", "c"]


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(sample, "SAMPLE_ROWS", 600)
    monkeypatch.setattr(files, "BATCH_BYTES", 30_000)


def table(rows=ROWS, classes=3, apart=1.0, seed=0):
    random = np.random.default_rng(seed)
    k = random.integers(classes, size=rows)
    x = random.normal(size=(rows, 3)) @ [[1, 0.5, 0], [0, 1, 0.3], [0, 0, 1]]
    x = x * (1 + apart * k[:, None] / 2) + apart * np.outer(k, [2, -1, 0])
    return pd.DataFrame(x.round(5), columns=FEATURES).assign(kind=np.take(list("pqr"), k))


def saved(frame, path):
    frame.to_csv(path, index=False)
    return path


def folder(frame, path):
    (path := path / "parts").mkdir()
    saved(frame[: len(frame) // 2], path / "first.csv")
    saved(frame[len(frame) // 2 :], path / "second.csv")
    return path


def in_batches(path, test=None, reading=None, **settings):
    chosen = ClassificationSettings(label="kind", **settings)
    with local_workers() as workers:
        return classify_in_batches(path, test, ReadSettings(**reading or {}), chosen, workers)


def in_memory(path, test=None, **settings):
    chosen = ClassificationSettings(label="kind", **settings)
    test = test and open_source(test)
    return run_classification(Analysis(open_source(path), test=test, classification=chosen))


def message(result, code):
    (found,) = (finding for finding in result.findings if finding.code == code)
    return found.message


@pytest.mark.parametrize(
    ("gamma", "alpha", "collinear"), [(1, 0, False), (0.4, 0.6, False), (0.9, 0.7, True)]
)
def test_the_model_is_that_of_all_rows_in_memory(tmp_path, gamma, alpha, collinear):
    frame = table()
    frame = frame.assign(d=frame.a + frame.b) if collinear else frame
    path, x = saved(frame, tmp_path / "t.csv"), frame.drop(columns="kind").to_numpy()
    found, expected = (run(path, gamma=gamma, alpha=alpha) for run in (in_batches, in_memory))
    assert found.rows_used == ROWS
    np.testing.assert_allclose(
        found.fit.predict(x).probabilities, expected.fit.predict(x).probabilities, atol=1e-9
    )


def test_the_tally_is_that_of_scikit_learn_on_the_same_folds(tmp_path):
    frame = table()
    path, x, y = saved(frame, tmp_path / "t.csv"), frame[FEATURES].to_numpy(), frame.kind.to_numpy()
    result = in_batches(path, gamma=1)
    with local_workers() as workers:
        dataset = open_dataset(path, PlanSettings(), workers)
        tuning = sample.take_samples(dataset, PlanSettings(), 0, workers, "kind").tuning_places
    parts, guesses = sample.Deal(0, 5, tuning).parts(np.arange(ROWS) + 2), y.copy()
    for fold in range(5):
        fitted = LinearDiscriminantAnalysis().fit(x[parts != fold], y[parts != fold])
        guesses[parts == fold] = fitted.predict(x[parts == fold])
    expected = pd.crosstab(y[parts < 5], guesses[parts < 5]).to_numpy()
    # scikit-learn's divisor may move a row that lies on a boundary.
    assert np.abs(result.evaluation.confusion - expected).sum() <= 2
    assert result.evaluation.rows == ROWS - len(tuning)
    assert result.plain_accuracy == result.evaluation.accuracy
    whole = LinearDiscriminantAnalysis().fit(x, y).predict_proba(x)
    np.testing.assert_allclose(result.fit.predict(x).probabilities, whole, atol=1e-3)


def test_the_numbers_depend_on_neither_batch_size_nor_workers(tmp_path, monkeypatch):
    path = saved(table(), tmp_path / "t.csv")
    first = in_batches(path)
    monkeypatch.setattr(files, "BATCH_BYTES", 7_000)
    with ThreadPoolExecutor(1) as pool:
        settings = ClassificationSettings(label="kind")
        second = classify_in_batches(path, None, ReadSettings(), settings, Workers(pool.submit, 1))
    assert first.fit.choice == second.fit.choice
    assert first.classifier.alpha > 0
    assert first.evaluation.accuracy > first.plain_accuracy
    np.testing.assert_array_equal(first.evaluation.confusion, second.evaluation.confusion)
    np.testing.assert_allclose(first.training.moments.scatter, second.training.moments.scatter)


def test_plain_lda_sees_the_columns_without_logarithms(tmp_path):
    frame = table()
    frame[FEATURES] = np.exp(frame[FEATURES] / 2)
    path = saved(frame, tmp_path / "t.csv")
    result = in_batches(path, transform="log")
    assert result.recipe.transformed == FEATURES
    assert result.plain_accuracy == in_batches(path, gamma=1).evaluation.accuracy


def test_noise_scores_at_chance(tmp_path):
    result = in_batches(saved(table(classes=2, apart=0), tmp_path / "t.csv"))
    assert result.evaluation.accuracy == pytest.approx(0.5, abs=0.025)
    assert "not clearly better" in message(result, "no_better_than_baseline")


def test_a_class_of_three_late_rows_is_learnt_and_drawn(tmp_path):
    frame = table(classes=2)
    frame.loc[ROWS - 3 :, ["a", "kind"]] = [[40.0, "rare"], [41.0, "rare"], [42.0, "rare"]]
    result = in_batches(saved(frame, tmp_path / "t.csv"), gamma=1)
    assert result.training.moments.counts.tolist() == frame.groupby("kind").size().tolist()
    assert result.evaluation.per_class["rare"].recall == 1
    assert "“rare” (3)" in message(result, "tiny_class")
    assert "Map of the classes" in figures.of_classification(result)


@pytest.mark.parametrize("rows", [ROWS, 400])
def test_gaps_are_counted_over_every_file(tmp_path, rows):
    frame, half = table(rows), rows // 2
    frame.loc[half + 10 :: 10, "a"] = np.nan
    frame.loc[[5, rows - 1], "kind"] = None
    path, gaps = folder(frame, tmp_path), int(frame.a.isna().sum())
    result = in_batches(path, gamma=1)
    assert result.rows_used == rows - 2
    filled = f"{gaps} empty cells, the first on line 12 of “second.csv”"
    assert filled in message(result, "cells_filled")
    assert "2 rows" in message(result, "rows_left_out")
    assert "line 7 of “first.csv”" in message(result, "rows_left_out")
    assert in_batches(path, reading={"missing": "drop"}, gamma=1).rows_used == rows - 2 - gaps
    with pytest.raises(InputError, match=r"first\.csv.*line 7"):
        in_batches(path, reading={"missing": "error"})


def test_a_text_feature_with_a_level_on_one_late_line(tmp_path):
    frame = table().assign(soil=np.random.default_rng(1).choice(["clay", "loam"], ROWS))
    frame.loc[ROWS - 1, "soil"] = "sand"
    path = saved(frame, tmp_path / "t.csv")
    found, expected = in_batches(path, gamma=0.5), in_memory(path, gamma=0.5)
    assert found.recipe.names == [*FEATURES, "soil = loam", "soil = sand"]
    np.testing.assert_allclose(found.training.moments.means, expected.training.moments.means)


@pytest.mark.parametrize("rows", [ROWS, 400])
def test_a_bad_cell_is_named_by_file_and_line(tmp_path, rows):
    frame = table(rows).astype({"b": object})
    frame.loc[rows - 5, "b"] = "oops"
    with pytest.raises(InputError, match=f"“second.csv”, line {rows // 2 - 3}, column “b”: “oops”"):
        in_batches(folder(frame, tmp_path))


def test_a_small_folder_gets_the_ordinary_analysis(tmp_path):
    frame = table(300)
    found, expected = in_batches(folder(frame, tmp_path)), in_memory(saved(frame, tmp_path / "t"))
    assert text.classification_text(found) == text.classification_text(expected)
    assert "2 files" in message(found, "read_in_batches")


@pytest.mark.parametrize(("rows", "tested"), [(ROWS, 4000), (ROWS, 50), (300, 4000), (300, 50)])
def test_a_test_file_is_scored_in_full(tmp_path, rows, tested):
    new = table(tested, seed=1)
    new.loc[tested - 1, "kind"] = "other"
    paths = saved(table(rows), tmp_path / "t.csv"), saved(new, tmp_path / "new.csv")
    found, expected = (run(*paths, gamma=0.5, alpha=0.5) for run in (in_batches, in_memory))
    np.testing.assert_array_equal(found.evaluation.confusion, expected.evaluation.confusion)
    assert found.evaluation.interval == expected.evaluation.interval
    assert (found.plain_accuracy, found.baseline) == (expected.plain_accuracy, expected.baseline)
    assert "“other”" in message(found, "unseen_class")


@pytest.mark.parametrize(
    ("name", "value"), [("repeats", 2), ("folds", 21), ("folds", ROWS), ("groups", "c")]
)
def test_what_needs_every_row_is_refused_by_name(tmp_path, name, value):
    with pytest.raises(InputError, match=f"--{name} .*needs every row in memory"):
        in_batches(saved(table(), tmp_path / "t.csv"), **{name: value})


def test_replicates_are_not_scored_as_independent_unless_the_user_says_so(tmp_path):
    subjects = table(60).assign(subject_id=[f"s{i}" for i in range(60)])
    path = saved(pd.concat([subjects] * 100), tmp_path / "t.csv")
    with pytest.raises(InputError, match="“subject_id” seem to be replicates"):
        in_batches(path)
    assert in_batches(path, groups="none", gamma=1).rows_used == ROWS


def test_every_output_has_the_full_counts_and_says_what_is_from_a_sample(tmp_path):
    frame = table(classes=2)
    result = in_batches(saved(frame, tmp_path / "t.csv"), keep=2)
    evaluation, content = result.evaluation, json.loads(as_json.classification_json(result))
    sampled = f"a sample of {content['sample_rows']}"
    assert content["rows_used"] == ROWS
    assert np.sum(content["confusion"]) == ROWS - len(result.data.design.rows)
    assert f"{sampled} of the {evaluation.rows:,} rows" in text.classification_text(result)
    assert sampled in class_map.caption(result)
    test = TwoClasses.of(result)
    assert test.scores["Sensitivity"].value == evaluation.per_class[test.positive].recall
    assert score_tables.every_table(result)["Priors"]["Rows"].sum() == ROWS
    assert "sample" in figures.of_classification(result)["ROC curves"].layout.xaxis.title.text

    (path := tmp_path / "model").write_bytes(model_file.to_bytes(result.model))
    predicted = model_file.from_source(open_source(path)).predict(result.data.design.table)
    expected = result.fit.predict(result.data.design.x).probabilities
    np.testing.assert_allclose(predicted.probabilities, expected, atol=1e-9)
