import io
import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from core import classify as fit
from core import read_table
from core.present import class_tables, data_tables, html
from core.present.charts import style
from tests.data import csv

PHONE = {"width": 390, "height": 800, "has_touch": True, "is_mobile": True}
GERMS = [f"Staphylococcus aureus ({kind} to methicillin)" for kind in ("resistant", "sensitive")]


def specimens(names, strays=2):
    """Classes far apart, 8 rows each. The first `strays` rows lie among the second class."""
    random, classes = np.random.default_rng(0), np.repeat(np.arange(len(names)), 8)
    places = np.where(np.arange(len(classes)) < strays, 1, classes)
    x = 50 * np.column_stack([places % 15, places // 15]) + random.normal(size=(len(classes), 2))
    frame = pd.DataFrame(x.round(3), columns=["width", "depth"])
    ids = [f"S{row}" for row in range(len(frame))]
    return csv(frame.assign(sample_id=ids, species=np.take(names, classes)))


@pytest.fixture
def classify(visit, site):
    def open_with(names, **options):
        window = visit(f"{site}/classification", **options)
        window.upload({"specimens.csv": specimens(names)})
        window.tab("Confusion")
        expect(window.page.locator(".matrix tbody th").first).to_have_text(names[0])
        return window

    return open_with


def cell(window, actual, predicted):
    return window.page.locator(".matrix tbody tr").nth(actual).locator("td").nth(predicted)


def listed(window):
    """The rows in the dialog, which is then closed."""
    dialog = window.page.get_by_role("dialog")
    expect(dialog.get_by_test_id("stDataFrame")).to_be_in_viewport()
    window.settle()
    rows = pd.read_csv(io.BytesIO(window.download("Rows as CSV")))
    dialog.get_by_role("button", name="Close").click()
    expect(dialog).to_have_count(0)
    return rows


def test_a_click_in_a_corner_or_enter_lists_the_rows_of_the_data_in_use(classify):
    window = classify(GERMS, color_scheme="dark")
    expect(window.page.locator(".matrix thead span")).to_have_text(GERMS)
    expect(window.page.locator(".matrix td")).to_have_text(["6", "2", "0", "8"])
    cell(window, 0, 1).click(position={"x": 2, "y": 2})
    rows = listed(window)
    assert list(rows)[:3] == ["sample_id", "Predicted class", "Probability"]
    assert rows.iloc[:, :2].values.tolist() == [["S0", GERMS[1]], ["S1", GERMS[1]]]

    window.page.get_by_text("Row percentages").click()
    expect(cell(window, 0, 1)).to_contain_text("25")
    window.upload({"others.csv": specimens(GERMS, strays=1)})
    expect(cell(window, 0, 1)).to_contain_text("12.5%")
    expect(window.page.get_by_role("dialog")).to_have_count(0)
    for _ in range(2):
        cell(window, 0, 1).get_by_role("button").press("Enter")
        assert listed(window)["sample_id"].tolist() == ["S0"]


def test_twenty_classes_scroll_under_a_finger_and_keep_their_labels(classify):
    window = classify([f"Staphylococcus strain {k:02}" for k in range(20)], **PHONE)
    page, scroller = window.page, window.page.locator(".scroller")
    scroller.evaluate("scroller => scroller.scrollIntoView({block: 'center'})")
    touch = page.context.new_cdp_session(page)
    for kind, steps in (("touchStart", [0]), ("touchMove", range(1, 11))):
        for step in steps:
            finger = {"x": 350 - 25 * step, "y": 600 - 25 * step}
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    window.settle()
    assert min(scroller.evaluate("s => [s.scrollLeft, s.scrollTop]")) > 100

    cell(window, 19, 19).scroll_into_view_if_needed()
    for labels in ("thead", "tbody"):
        expect(page.locator(f".matrix {labels} th").last).to_be_in_viewport(ratio=0.9)
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
    cell(window, 19, 19).tap(position={"x": 3, "y": 3})
    assert listed(window)["sample_id"].tolist() == [f"S{row}" for row in range(152, 160)]


def test_two_hundred_classes_lead_with_their_mistakes_and_stay_short(classify):
    window = classify([f"kind {k:03}" for k in range(200)])
    page = window.page
    mistake = page.locator(".mistakes tbody tr")
    expect(mistake.locator("td")).to_have_text(["kind 000", "kind 001", "2 of 8"])
    expect(page.locator(".confusion")).to_contain_text("30 of 200 classes")
    assert page.get_by_role("tabpanel").first.bounding_box()["height"] < 2000
    mistake.click(position={"x": 3, "y": 3})
    assert listed(window)["sample_id"].tolist() == ["S0", "S1"]
    assert len(window.download("Confusion matrix as CSV").splitlines()) == 201

    window.type("Page", 25)
    expect(page.locator(".matrices b").last).to_have_text("kind 199")
    page.get_by_text("All 200 classes").click()
    expect(page.locator(".matrix tbody tr")).to_have_count(200)


def test_a_cut_matrix_keeps_the_classes_that_are_confused():
    frame = pd.read_csv(io.BytesIO(specimens(["y", "z", "a", "b"])))
    table = html.confusion_table(fit(frame).evaluation, most=2)
    assert re.findall(r'scope="row" title="(.)"', table) == ["y", "z"]
    assert "<button" not in table


def test_predictions_lead_with_the_id_for_a_reader_and_with_the_answer_in_a_file():
    model = fit(pd.read_csv(io.BytesIO(specimens(["a", "b"], strays=0)))).model
    new = model.predict(read_table(b"width,depth,tube\n50.5,0.5,T7\n0.5,0.2,T9\n"))
    shown = class_tables.predictions_by_id(new)
    assert list(shown)[:3] == ["tube", "Predicted class", "Probability"]
    assert shown.iloc[:, :2].values.tolist() == [["T7", "b"], ["T9", "a"]]
    assert shown["Probability"].tolist() == [shown["P(b)"][0], shown["P(a)"][1]]
    assert class_tables.predictions(new).columns[0] == "Predicted class"


@pytest.mark.parametrize(
    ("name", "cells", "found"),
    [
        ("patient_id", [7, 7, 9], True),
        ("tube", ["T1", "T2", "T3"], True),
        ("site", ["north", "south", "north"], False),
        ("weight", [61.5, 70.2, 80.1], False),
        ("seen", ["2024-03-01", "2024-03-02", "2024-03-05"], False),
        ("remark", ["fine", "late", "was taken again after the first tube had broken"], False),
    ],
)
def test_which_column_is_the_id(name, cells, found):
    table = read_table(csv(pd.DataFrame({"f": [0.5, 1.5, 2.5], name: cells})))
    assert data_tables.id_column(table, {"f"}) is (table.column(name) if found else None)


@pytest.mark.parametrize(
    ("names", "labels"),
    [
        (["a", "<b>", "a"], ["a", "&lt;b&gt;", "a"]),
        (GERMS, ["Staphyloco…(resistant to methic…", "Staphyloco…(sensitive to methic…"]),
    ],
)
def test_chart_labels_show_where_names_differ(names, labels):
    assert style.distinct(names, 32) == labels


def test_names_that_differ_in_many_places_keep_different_labels():
    names = [f"{'x' * 30}{a}{'y' * 30}{b}{'z' * 30}" for a in "12" for b in "12"]
    assert len(set(style.distinct(names, 20))) == 4
