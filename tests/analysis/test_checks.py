"""Replicates, known subjects, leaks, missed classes and guessed columns."""

import numpy as np
import pandas as pd
import pytest

from core import InputError, classify, regress
from core.analysis.class_data import class_data
from core.analysis.request import Analysis
from core.reading.source import Source
from tests.data import blob_frame, codes, csv, study


def prepared(frame, **settings):
    analysis = Analysis(Source("d.csv", csv(frame)))
    return class_data(analysis.changed("classification", **settings))


def finding(result, code):
    (found,) = (f for f in result.findings if f.code == code)
    return found


CODINGS = {
    "from 1": lambda who: who,
    "from 101": lambda who: who + 100,
    "from 2417": lambda who: who + 2416,
    "text": lambda who: "S" + who.astype(str),
    "blanks": lambda who: who.mask(who.index % 11 == 0).astype("Int64"),
}
STUDIES = {
    "two replicates": {"replicates": 2},
    "twenty replicates": {"replicates": 20},
    "twelve subjects": {"subjects": 12, "replicates": 4},
    "five classes": {"classes": 5},
    "a rare class": {"rare": 6},
    "a rare class in pairs": {"rare": 6, "replicates": 2},
}


@pytest.mark.parametrize("in_order", [False, True], ids=["mixed", "in class order"])
@pytest.mark.parametrize("coding", CODINGS)
@pytest.mark.parametrize("design", STUDIES)
def test_a_subject_is_the_group_and_no_feature(design, coding, in_order):
    frame = study(**STUDIES[design], in_order=in_order)
    frame["who"] = CODINGS[coding](frame["who"])
    columns = prepared(frame.sample(frac=1, random_state=0)).columns
    assert (columns.groups, "who" in columns.features) == ("who", False)


@pytest.mark.parametrize(("name", "in_order"), [("who", False), ("patient", True)])
def test_subjects_with_uneven_replicates(name, in_order):
    frame = study(replicates=np.arange(40) % 5 + 1, in_order=in_order)
    columns = prepared(frame.rename(columns={"who": name})).columns
    assert (columns.groups, name in columns.features) == (name, False)


def test_scattered_codes_in_class_order_are_grouped_and_called_a_leak():
    frame = study(in_order=True)
    result = classify(frame.assign(who=frame["who"] ** 2), gamma=0.9)
    assert {"groups_assumed", "possible_leak"} <= set(codes(result))


def test_one_mislabelled_replicate_changes_nothing():
    frame = study()
    frame.loc[0, "label"] = {"k0": "k1", "k1": "k0"}[frame.loc[0, "label"]]
    assert prepared(frame).columns.groups == "who"


def test_a_subject_in_a_file_with_no_header():
    analysis = Analysis(Source("d.csv", csv(study(), header=False)))
    assert class_data(analysis).columns.groups == "c31"


def test_a_measurement_of_the_subject_groups_its_rows_and_stays_a_feature():
    frame = study()
    frame["weight"] = np.random.default_rng(1).normal(70, 9, 41).round(2)[frame.pop("who")]
    columns = prepared(frame).columns
    assert (columns.groups, "weight" in columns.features) == ("weight", True)


def independent_rows(seed):
    random = np.random.default_rng(seed)
    age, score = random.integers(20, 70, 200), random.integers(1, 21, 200)
    frame = pd.DataFrame({"age": age, "score": score, "level": random.normal(size=200).round(1)})
    return frame.assign(site=[f"s{i}" for i in random.integers(30, size=200)]), random


LABELS = {
    "noise": lambda rows, random: random.random(200) < 0.5,
    "rare noise": lambda rows, random: random.random(200) < 0.04,
    "a cut in age": lambda rows, random: rows["age"] > 45,
    "a band of levels": lambda rows, random: rows["level"].abs() > 0.7,
    "a cut in an even score": lambda rows, random: rows["score"] > 10,
}


@pytest.mark.parametrize("kind", LABELS)
def test_independent_rows_are_not_grouped(kind):
    for seed in range(10):
        rows, random = independent_rows(seed)
        assert prepared(rows.assign(label=LABELS[kind](rows, random))).groups is None, seed


def test_grouping_can_be_turned_off():
    grouped = classify(study(), gamma=0.9)
    assert grouped.evaluation.accuracy < 0.7
    free = classify(study(), gamma=0.9, **finding(grouped, "groups_assumed").fix.changes)
    assert free.evaluation.accuracy > 0.8
    assert "groups_assumed" not in codes(free)


@pytest.mark.parametrize("coding", ["from 1", "text"])
@pytest.mark.parametrize(("first", "scored"), [(31, 60), (41, 60), (21, 60)])
def test_only_new_subjects_of_a_test_file_are_scored(coding, first, scored):
    frame = study(60)
    who, frame["who"] = frame["who"], CODINGS[coding](frame["who"])
    result = classify(frame[who <= 40], test=frame[who >= first], gamma=0.9)
    assert result.evaluation.rows == scored
    assert ("shared_groups" in codes(result)) == (first <= 40)


def test_a_test_file_of_known_subjects_is_refused_with_ways_out():
    files = {"data": study(), "test": study().iloc[::3], "gamma": 0.9}
    with pytest.raises(InputError, match="no subject is unseen") as refusal:
        classify(**files)
    anyway, independent = (classify(**files, **fix.changes) for fix in refusal.value.fixes)
    assert (anyway.evaluation.rows, "shared_groups" in codes(anyway)) == (40, True)
    assert (independent.evaluation.rows, "shared_groups" in codes(independent)) == (40, False)


def screening(gap=1.2):
    random = np.random.default_rng(0)
    ill = np.arange(1000) < 60
    marker = (random.normal(size=1000) + gap * ill).round(4)
    return pd.DataFrame({"marker": marker, "label": np.where(ill, "ill", "well")})


def test_a_missed_rare_class_is_named_and_equal_priors_find_it():
    missed = finding(classify(screening()), "rare_class_missed")
    assert "of the 60 rows of “ill”" in missed.message
    mended = classify(screening(), **missed.fix.changes)
    assert mended.evaluation.accuracy < mended.baseline
    assert not {"rare_class_missed", "no_better_than_baseline"} & set(codes(mended))


def test_a_rare_class_that_is_found_is_not_reported():
    assert "rare_class_missed" not in codes(classify(screening(gap=4)))


@pytest.mark.parametrize("positive", ["ill", "well"])
def test_a_lower_threshold_finds_more_of_the_positive_class(positive):
    low, high = (classify(screening(3), positive=positive, threshold=t) for t in (0.1, 0.9))
    assert low.evaluation.per_class[positive].tp > high.evaluation.per_class[positive].tp


@pytest.mark.parametrize("priors", [{"well": 0.7, "ill": 0.3}, "Well=0.7,ill=0.3"])
def test_priors_by_name_are_those_by_place(priors):
    by_name, by_place = (classify(screening(), priors=p) for p in (priors, [0.3, 0.7]))
    assert by_name.evaluation.confusion.tolist() == by_place.evaluation.confusion.tolist()


@pytest.mark.parametrize(
    ("settings", "problem"),
    [
        ({"priors": {"ill": 0.3, "fit": 0.7}}, "no class “fit”"),
        ({"priors": {"ill": 1}}, "no prior for “well”"),
        ({"positive": "fit"}, "no class “fit”"),
    ],
)
def test_a_setting_must_name_the_classes(settings, problem):
    with pytest.raises(InputError, match=problem):
        classify(screening(), **settings)


@pytest.mark.parametrize(
    ("values", "leaks"),
    [
        ({"A": "x", "B": "y", "C": "z"}, True),
        ({"A": 3, "B": 1, "C": 2}, True),
        ({"A": 1, "B": 0, "C": 0}, False),
    ],
)
def test_a_leak_decides_every_class(values, leaks):
    frame = blob_frame(90)
    result = classify(frame.assign(trait=frame["kind"].map(values)), label="kind", gamma=0.9)
    assert ("possible_leak" in codes(result)) == leaks


@pytest.mark.parametrize("are_copies", [True, False])
def test_twins_are_reported_only_if_they_share_their_class(are_copies):
    frame = blob_frame(150)
    twins = frame[:30] if are_copies else frame[:30].assign(kind=list("AAABBBCCC") * 3 + ["A"] * 3)
    assert ("repeated_rows" in codes(classify(pd.concat([frame, twins]), gamma=1))) == are_copies
    assert ("repeated_rows" in codes(classify(frame, test=twins, gamma=1))) == are_copies


def test_a_guessed_label_lists_the_others():
    random = np.random.default_rng(0)
    choices = {"survived": [0, 1], "sex": ["f", "m"], "port": ["C", "Q", "S"]}
    frame = pd.DataFrame({"fare": random.gamma(2, 9, 90).round(2)})
    frame = frame.assign(**{name: random.choice(among, 90) for name, among in choices.items()})
    message = finding(classify(frame, gamma=1), "columns_guessed").message
    assert message.startswith("That “port”") and "“survived”, “sex”" in message
    assert "columns_guessed" not in codes(classify(frame, gamma=1, label="port"))
    assert "columns_guessed" not in codes(classify(frame.rename(columns={"port": "outcome"})))
    assert "columns_guessed" not in codes(classify(blob_frame(), gamma=1))


def test_a_guessed_line_lists_the_other_columns():
    assert "columns_guessed" in codes(regress(blob_frame()))
    assert "columns_guessed" not in codes(regress(blob_frame(), x=["f0"], y="f1"))
    assert "columns_guessed" not in codes(regress(blob_frame(features=2)))


def noise(seed, replicates=1, gaps=0, rare=None):
    frame = study(40, replicates, rare=rare, seed=seed)
    hidden = np.random.default_rng([seed, 1]).random((len(frame), 30)) < gaps
    frame.iloc[:, :30] = frame.iloc[:, :30].mask(hidden)
    return frame


@pytest.mark.parametrize(
    ("shape", "settings"),
    [
        pytest.param({}, {}, id="plain"),
        pytest.param({"replicates": 3}, {}, id="replicates"),
        pytest.param({"gaps": 0.15}, {}, id="gaps"),
        pytest.param({}, {"keep": 3}, id="feature selection"),
        pytest.param({"rare": 10}, {"priors": "equal"}, id="equal priors"),
        pytest.param({"replicates": 3, "gaps": 0.15}, {"keep": 3, "priors": "equal"}, id="all"),
    ],
)
def test_noise_is_rarely_called_better_than_guessing(shape, settings):
    results = (classify(noise(seed, **shape), gamma_steps=3, **settings) for seed in range(25))
    assert sum("no_better_than_baseline" not in codes(result) for result in results) <= 1


def test_a_real_difference_is_called_better_than_guessing():
    assert "no_better_than_baseline" not in codes(classify(blob_frame(), priors="equal"))
