from dataclasses import replace

import pytest

from core.analysis.memo import afresh
from core.analysis.new_rows import NewRows
from core.analysis.replacing import relabelled, replaced
from core.analysis.request import Analysis
from core.analysis.samples import open_sample
from core.findings import InputError, UnreadableError
from core.reading.source import Source
from core.settings.classification import ClassificationSettings
from core.settings.reading import ReadSettings
from core.settings.regression import RegressionSettings


def text(*lines, name="new.csv", encoding="utf-8"):
    return Source(name, "\n".join(lines).encode(encoding))


def plant_lines(header="a,b,c,plot,kind", rows=12, kinds=("oak", "elm")):
    cells = (
        f"{i * 7 % 13}.5,{i * 5 % 11}.25,{i * i}.1,p{i // 2},{kinds[i % len(kinds)]}"
        for i in range(rows)
    )
    return [header, *cells]


def plants(**options):
    return text(*plant_lines(**options))


def parameter_file(iterations):
    return text("Training and Validation Parameters", f"num_iterations: {iterations}", name="p.txt")


PLANTS = Analysis(text(*plant_lines(), name="old.csv"))
POINTS = text("Data samples", "1 3.1", "2 4.9", "3 7.2", "4 8.8", name="points.txt")
X_AND_Y = text("age,height", "1.5,3.1", "2.5,4.9", "3.2,7.2", "4.1,8.8")


def put(shown, *sources, parameters=None):
    return replaced(shown, sources, parameters, afresh, afresh)


def said(replacement):
    return {finding.code: finding.message for finding in replacement.findings}


def test_the_first_file_has_nothing_to_report():
    assert put(None, plants()) == (Analysis(plants()), (), None)


def test_a_corrected_file_keeps_every_setting():
    shown = PLANTS.changed("regression", x=["b"], y="c", method="exact").changed(
        "classification",
        label="kind",
        features=["a", "b"],
        groups="plot",
        folds=4,
        priors=[0.3, 0.7],
        threshold=0.4,
        missing_values=["-200"],
        separator="comma",
        skip_lines="3",
        column_kinds={"plot": "text"},
    )
    shown = replace(
        shown,
        test=text(*(line.replace(",p1,", ",p9,") for line in plant_lines(rows=4))),
        new_rows=(NewRows("classification", text("a,b", "1.5,2.5"), ((("a", 1.0),),)),),
    )
    new = put(shown, plants(rows=14))
    assert new.analysis == replace(shown, data=plants(rows=14))
    assert list(said(new)) == ["settings_kept"]


def test_absent_columns_are_reset_by_name():
    shown = PLANTS.changed(
        "classification", features=["a", "b"], groups="plot", seed=4, column_kinds={"b": "number"}
    )
    new = put(shown, plants(header="a,z,c,site,kind"))
    assert new.analysis.classification == ClassificationSettings(features=("a",), seed=4)
    assert said(new) == {
        "settings_reset": "Reset for “new.csv”: Kind, Features (in part), Group column.",
        "settings_kept": "Kept from “old.csv”: Seed.",
    }


@pytest.mark.parametrize(
    ("old", "reading"),
    [
        pytest.param(["Trees", *plant_lines("v,w,x,y,z")], {"header_row": 2}, id="header row"),
        pytest.param(plant_lines()[1:], {"header_row": 0}, id="no header"),
        pytest.param(["u;v", "1;2", "3;5"], {"separator": "semicolon"}, id="separator"),
        pytest.param(["u,1,2,4", "v,3,5,6"], {"transpose": True}, id="transposed"),
        pytest.param(["u;v", "1,5;2", "3,5;5"], {"decimal": "comma"}, id="decimal mark"),
        pytest.param(plant_lines("v,w,x,y,z"), {"skip_lines": "3"}, id="lines"),
    ],
)
def test_reading_settings_stay_for_a_like_file_and_not_for_another(old, reading):
    shown = Analysis(text(*old, name="old.csv"), reading=ReadSettings(**reading))
    assert put(shown, text(*old, "")).analysis.reading == shown.reading
    unrelated = put(shown, plants())
    assert unrelated.analysis.reading == ReadSettings()
    assert list(said(unrelated)) == ["settings_reset"]


@pytest.mark.parametrize(("saved_as", "kept"), [("cp1250", "cp1250"), ("utf-8", None)])
def test_an_encoding_stays_unless_the_file_is_now_unicode(saved_as, kept):
    lines = plant_lines(kinds=("říza", "dub"))
    shown = Analysis(text(*lines, encoding="cp1250")).changed("data", encoding="cp1250")
    new = put(shown, text(*lines, "", encoding=saved_as)).analysis
    assert new.reading.encoding == kept
    assert set(new.table().column("kind").labels.levels) == {"říza", "dub"}


def test_a_corrected_line_is_no_longer_left_out():
    lines = plant_lines()
    lines[2] = "1.5,2.5,3.5,p0,elm"
    new = put(PLANTS.changed("data", skip_lines="3,6"), text(*lines))
    assert new.analysis.reading.skip_lines == ((6, 6),)


@pytest.mark.parametrize(("priors", "left"), [([0.3, 0.7], None), ("equal", "equal")])
def test_shares_and_threshold_do_not_pass_to_other_classes(priors, left):
    shown = PLANTS.changed("classification", label="kind", priors=priors, threshold=0.2)
    new = put(shown, plants(kinds=("ash", "yew"))).analysis.classification
    assert (new.priors, new.threshold) == (left, None)


@pytest.mark.parametrize(("rows", "folds"), [(12, (6, 6)), (8, (6, None)), (5, (None, None))])
def test_folds_need_enough_rows_or_groups(rows, folds):
    shown = PLANTS.changed("regression", folds=6).changed("classification", folds=6, groups="plot")
    new = put(shown, plants(rows=rows)).analysis
    assert (new.regression.folds, new.classification.folds) == folds


def test_other_files_go_when_they_lack_a_feature():
    shown = replace(
        PLANTS, test=plants(rows=4), new_rows=(NewRows("classification", plants(rows=3)),)
    )
    new = put(shown, plants(header="a,z,c,plot,kind"))
    assert list(new.analysis.files) == ["data"]
    assert said(new) == {"settings_reset": "Reset for “new.csv”: Test file, Rows to predict."}


@pytest.mark.parametrize("sample", ["heights", "diabetes"])
@pytest.mark.parametrize("data", [plants(), X_AND_Y], ids=["wide", "two columns"])
def test_only_the_visitors_changes_leave_a_sample(sample, data):
    new = put(open_sample(sample).changed("regression", iterations=51), data)
    assert new.analysis == Analysis(data, regression=RegressionSettings(iterations=51))
    assert list(said(new)) == ["settings_kept"]


@pytest.mark.parametrize("data", [POINTS, X_AND_Y], ids=["assignment", "two columns"])
def test_the_latest_parameters_win(data):
    first = {"iterations": 7}
    shown = open_sample("heights").with_parameters(first)
    second = put(shown, parameter_file(9), POINTS, parameters=first)
    assert (second.analysis.regression.iterations, second.findings) == (9, ())
    third = put(second.analysis, data, parameters=second.parameters)
    assert (third.analysis.regression.iterations, third.analysis.regression.method) == (9, "fixed")
    assert (third.parameters, list(said(third))) == ({"iterations": 9}, ["parameters_reused"])


@pytest.mark.parametrize("remembered", [{"iterations": 9}, None], ids=["same visit", "reloaded"])
def test_later_changes_outlast_the_parameters(remembered):
    shown = put(None, POINTS, parameter_file(9)).analysis.changed("regression", iterations=11)
    line = put(shown, X_AND_Y, parameters=remembered).analysis.regression
    assert (line.iterations, line.method) == (11, "fixed")


def test_new_parameters_overrule_earlier_changes():
    new = put(PLANTS.changed("regression", iterations=11, seed=2), POINTS, parameter_file(9))
    assert (new.analysis.regression.iterations, new.analysis.regression.seed) == (9, 2)
    assert said(new)["settings_reset"] == "Reset for “points.txt”: Iterations."


def test_another_table_does_not_inherit_the_assignments_method():
    shown, _, parameters = put(None, POINTS, parameter_file(9))
    new = put(shown, plants(), parameters=parameters)
    assert (new.analysis, new.parameters) == (Analysis(plants()), {"iterations": 9})


def test_a_table_that_cannot_be_read_yet_is_returned_with_its_parameters():
    ragged = text(*plant_lines(), "1,2,3,p9,oak,5,6", *plant_lines()[1:])
    new = put(PLANTS.changed("regression", y="b"), ragged, parameter_file(9)).analysis
    with pytest.raises(InputError):
        new.table()
    assert (new.data, new.regression.iterations, new.regression.y) == (ragged, 9, "b")


@pytest.mark.parametrize(
    ("sources", "error", "words"),
    [
        pytest.param([plants(), X_AND_Y], InputError, "more than one data file", id="two tables"),
        pytest.param([POINTS, parameter_file("many")], InputError, "many", id="bad parameter"),
        pytest.param([Source("a.pdf", b"%PDF-1.7\n\0\0")], UnreadableError, "a.pdf", id="PDF"),
    ],
)
def test_what_no_setting_can_mend_is_refused(sources, error, words):
    with pytest.raises(error, match=words):
        put(PLANTS, *sources)


@pytest.mark.parametrize(
    ("label", "features", "groups"), [("a", ("b",), "plot"), ("plot", ("a", "b"), None)]
)
def test_another_class_column_leaves_the_other_roles(label, features, groups):
    settings = ClassificationSettings(features=("a", "b"), groups="plot", threshold=0.3)
    new = settings.changed(**relabelled(settings, PLANTS.table(), label))
    assert new == ClassificationSettings(label=label, features=features, groups=groups)


BY_NAME = {"groups": "none", "positive": "oak", "priors": {"oak": 0.3, "elm": 0.7}}


def test_settings_that_name_a_class_last_as_long_as_the_classes_do():
    shown = PLANTS.changed("classification", **BY_NAME)
    assert put(shown, plants(rows=14)).analysis.classification == shown.classification
    other = put(shown, plants(kinds=("ash", "fir"))).analysis.classification
    assert other == ClassificationSettings(groups="none")


def test_another_label_forgets_the_classes_and_leaves_grouping_off():
    changes = relabelled(ClassificationSettings(**BY_NAME), PLANTS.table(afresh), "plot")
    assert [changes[name] for name in BY_NAME] == ["none", None, None]
