import json

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn import metrics as peer

from core.api.analyses import classify
from core.present.as_json import classification_json
from core.present.words import class_headline
from tests.dashboard.test_pages import Visitor
from tests.data import csv


def patients(gap=1.0):
    """The rare class sorts first."""
    random, ill = np.random.default_rng(0), np.arange(400) < 40
    columns = {"marker": random.normal(gap * ill), "weight": random.normal(70, 9, 400)}
    return pd.DataFrame(columns).assign(state=np.where(ill, "cancer", "healthy"))


def on_the_tab():
    visitor = Visitor("classification")
    visitor.upload(csv(patients()))
    visitor.tab("Two classes")
    return visitor


def shown(visitor, label):
    return float(next(m.value for m in visitor.app.metric if m.label == label).rstrip("%"))


def test_the_headline_names_a_missed_class_and_only_a_missed_one():
    result = classify(patients(1.5), label="state")
    missed = result.evaluation.confusion[0, 1] / 40
    assert class_headline(result).endswith(f"but it misses {missed:.0%} of “cancer”")
    assert class_headline(classify(patients(0), label="state")).endswith("misses all of “cancer”")
    assert class_headline(classify(patients(6), label="state")).endswith("unseen rows")


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"priors": "equal"}, "equal priors"),
        ({"priors": "healthy=0.7,cancer=0.3"}, "priors 0.3 for “cancer” and 0.7 for “healthy”"),
        ({"threshold": 0.2}, "threshold 0.2 for “healthy”"),
        ({"threshold": 0.2, "positive": "cancer"}, "threshold 0.2 for “cancer”"),
        ({"gamma": 0.4}, "γ pinned at 0.4"),
    ],
)
def test_what_is_in_force_travels_with_the_scores(settings, said):
    result = classify(patients(), label="state", **settings)
    assert result.summary().splitlines()[0].endswith(f"({said})")
    assert json.loads(classification_json(result))["in_force"] == said
    for title in ("Confusion matrix", "Scores per class", "Two-class scores"):
        assert set(result.tables[title]["In force"]) == {said}


@pytest.mark.parametrize(("positive", "place"), [("cancer", 0), ("healthy", 1)])
def test_scores_and_log_odds_are_those_of_the_named_class(positive, place):
    frame = patients()
    settings = {"preset": "recommended", "alpha": 0, "transform": "none", "threshold": 0.3}
    result = classify(frame, label="state", positive=positive, **settings)
    found = json.loads(classification_json(result))["two_classes"]
    actual = frame["state"] == positive
    probability = result.evaluation.predicted.probabilities[:, place]
    at_threshold = next(row for row in found["thresholds"] if row["threshold"] == 0.3)
    for name, side in {"sensitivity": True, "specificity": False}.items():
        expected = peer.recall_score(actual, probability > 0.3, pos_label=side)
        assert (found[name]["value"], at_threshold[name]) == pytest.approx((expected, expected))
    assert found["auc"]["value"] == pytest.approx(peer.roc_auc_score(actual, probability))
    observed = actual.groupby(np.floor(probability * 10)).mean().tolist()
    assert [row["observed"] for row in found["reliability"]] == pytest.approx(observed)
    odds = found["log_odds"]
    by_hand = expit(frame[odds["terms"]] @ odds["weights"] + odds["constant"])
    assert by_hand.tolist() == pytest.approx(result.predict(frame)[f"P({positive})"].tolist())


def test_a_test_file_of_one_class_leaves_the_other_scores_undefined():
    result = classify(patients(), label="state", test=patients().tail(50))
    found = json.loads(classification_json(result))["two_classes"]
    assert [found[name] for name in ("sensitivity", "balanced_accuracy", "auc")] == [None] * 3
    assert "sensitivity undefined," in result.summary()


def test_a_lower_threshold_finds_more_of_the_named_class():
    visitor = on_the_tab()
    before = shown(visitor, "Sensitivity")
    visitor.set("threshold", 0.1)
    assert shown(visitor, "Sensitivity") > before + 30
    assert visitor.headline.endswith("(threshold 0.1 for “cancer”)")
    assert shown(visitor, "Guessing") == 50
    visitor.set("positive", "healthy")
    assert shown(visitor, "Specificity") == before


def test_priors_are_entered_by_name():
    visitor = on_the_tab()
    visitor.set("priors", "By class")
    assert visitor.app.get_by_key("classification.prior-0").label == "Prior of cancer"
    visitor.set("prior-0", 0.4)
    assert visitor.headline.endswith("(priors 0.4 for “cancer” and 0.6 for “healthy”)")


def test_an_assumed_group_is_shown_and_can_be_refused():
    random, subject = np.random.default_rng(0), np.repeat(np.arange(40), 3)
    values = random.normal(size=(40, 6))[subject] + random.normal(0, 0.05, (120, 6))
    frame = pd.DataFrame(values).add_prefix("f").assign(subject=subject + 1)
    visitor = Visitor("classification")
    visitor.upload(csv(frame.assign(kind=random.choice(["a", "b"], 40)[subject])))
    box = visitor.app.get_by_key("classification.groups")
    assert (box.label, box.value) == ("Group column (assumed)", "subject")
    visitor.set("groups", "none")
    assert not any("of whole" in caption.value for caption in visitor.app.caption)


@pytest.mark.parametrize("preset", ["Recommended", "Linear"])
def test_the_gamma_tab_stars_the_pinned_model(preset):
    visitor = Visitor("classification", sample="wine")
    visitor.set("preset", preset)
    visitor.tab("Gamma")
    visitor.set("tune_alpha", True)
    visitor.set("gamma", 0.37)
    model = classify(
        visitor.app.session_state["visit"].chosen.data.data,
        preset=preset.lower(),
        alpha="auto",
        gamma=0.37,
    ).classifier
    curve, grid = (json.loads(c.proto.spec)["data"] for c in visitor.app.get("plotly_chart"))
    assert (curve[2]["name"], curve[2]["x"]) == ("Pinned: 0.37", [0.37])
    assert (grid[1]["name"], float(grid[1]["y"][0])) == ("Pinned: γ = 0.37", model.alpha)
