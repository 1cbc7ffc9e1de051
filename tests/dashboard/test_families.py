import json

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

from core.api.analyses import classify
from core.present.as_json import classification_json
from tests.dashboard.test_pages import TABS, Visitor
from tests.data import csv


def skewed_with_gaps():
    random = np.random.default_rng(0)
    k = np.arange(120) % 2
    frame = pd.DataFrame(
        {
            "dose": np.exp(random.normal(2 * k, 1.2)),
            "purity": 100 - np.exp(random.normal(k, 1)),
            "width": random.normal(0, 1 + 4 * k),
            "noise": random.normal(size=120),
        }
    )
    return frame.mask(random.random(frame.shape) < 0.05).assign(kind=np.where(k, "b", "a"))


@pytest.mark.parametrize("changes", [{"alpha": 0}, {"alpha": 0.7}, {"alpha": 0, "keep": 2}])
def test_the_tables_reproduce_the_probabilities_by_hand(changes):
    frame = skewed_with_gaps()
    result = classify(frame, label="kind", preset="recommended", transform="log", **changes)
    values = {"Constant": np.ones(len(frame))}
    for row in result.tables["Preparing a row"].to_dict("records"):
        cells = frame[row["Feature"]].fillna(row["Fill value"])
        cells = cells.clip(row.get("Lower limit"), row.get("Upper limit"))
        formula = row["Term"].replace("−", "-")
        values[row["Term"]] = pd.eval(formula, local_dict={row["Feature"]: cells})
    equations = result.tables["Discriminant equations"].set_index("Term")
    terms = [np.prod([values[part] for part in t.split(" × ")], axis=0) for t in equations.index]
    by_hand = softmax(np.transpose(terms) @ equations.to_numpy(), axis=1)
    assert result.recipe.transformed
    assert by_hand == pytest.approx(
        result.fit.predict(result.data.design.x).probabilities, abs=1e-5
    )


def test_every_tab_with_gaps_logs_and_a_short_list():
    visitor = Visitor("classification")
    visitor.upload(csv(skewed_with_gaps()))
    visitor.set("transform", "log")
    visitor.set("keep", "3")
    for tab in TABS["classification"]:
        visitor.tab(tab)
        assert not visitor.errors
    visitor.tab("Features")
    assert visitor.app.dataframe[0].value["Kept"].tolist().count("yes") == 3


def test_a_pin_keeps_the_preset_and_another_preset_clears_it():
    visitor = Visitor("classification", sample="wine")
    visitor.tab("Gamma")
    visitor.set("gamma", 0.37)
    assert visitor.app.get_by_key("classification.preset").value == "Recommended"
    assert visitor.app.get_by_key("classification.criterion").value == "brier"
    visitor.set("preset", "Linear")
    assert visitor.app.get_by_key("classification.criterion").value == "errors"
    assert "Unpin" not in [button.label for button in visitor.app.button]


def test_only_a_small_file_is_offered_repeats():
    visitor = Visitor("classification", sample="wine")
    visitor.press("Repeat 10 times")
    assert any("Over 10 deals" in block.value for block in visitor.app.html)
    larger = Visitor("classification", sample="breast_cancer")
    assert "Repeat 10 times" not in [button.label for button in larger.app.button]


def test_text_and_json_give_the_short_list():
    result = classify(skewed_with_gaps(), label="kind", keep=1)
    content = json.loads(classification_json(result))
    assert content["kept"] == ["dose"]
    assert [point["size"] for point in content["shortlist"]["sizes"]] == [1, 2, 3, 4]
    assert sum(content["shortlist"]["times_chosen"].values()) == 5
    assert "1 feature kept" in result.summary()
    assert "Accuracy against list size" in result.figures


@pytest.mark.parametrize(("rows", "sampled"), [(200, False), (6000, True)])
def test_ties_and_a_sampled_choice_are_mentioned(rows, sampled):
    k = np.arange(rows) % 2
    x = np.random.default_rng(0).normal(50 * k, 1, (2, rows))
    frame = pd.DataFrame({"u": x[0], "v": x[1], "kind": np.where(k, "b", "a")})
    summary = classify(frame, label="kind").summary()
    assert "(straight boundaries) gains nothing over plain LDA" in summary
    assert "tie at 0 errors" in summary
    assert ("of a sample of" in summary) == sampled
    assert "tie at" not in classify(frame, label="kind", gamma_steps=2).summary()
