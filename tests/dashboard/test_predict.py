from dataclasses import replace

import pytest
from playwright.sync_api import expect

from core.analysis.memo import afresh
from core.analysis.new_rows import NewRows
from core.analysis.regression import run_regression
from core.analysis.request import Analysis
from core.reading.source import Source
from core.storage import manifest
from core.storage.analysis_file import from_file, to_file

PLANE = b"a,b,y,kind\n1,5,17,p\n2,3,13,p\n3,8,30,p\n4,1,11,q\n5,9,37,q\n6,2,18,q\n"
"""y = 2a + 3b."""
BASE = Analysis(Source("d.csv", PLANE)).changed("regression", x=["a", "b"], y="y")
WRONG = Source("wrong.csv", b"u,v\n1,2\n")


def typed(analysis, *rows):
    return analysis.with_rows(NewRows("regression", typed=tuple(tuple(r.items()) for r in rows)))


def predictions(analysis):
    return run_regression(analysis.for_task("regression")).predictions


def reopened(analysis, page):
    return from_file(Source("a.foldline", to_file(analysis, page, afresh))).analysis


TABLES = {
    "points": (b"x,y\n1.5,3\n2,4\n3,7\n4,8\n", {}),
    "commas": (b"x;y\n1,5;3\n2;4\n3;7\n4;8\n", {}),
    "commas in another column": (b"x;y\n1;3,5\n2;4\n3;7\n4;8\n", {}),
    "commas set": (b"x;y\n1,5;3\n2;4\n3;7\n4;8\n", {"decimal": "comma"}),
    "commas set for it": (b"x;y\n1,5;3\n2;4\n3;7\n4;8\n", {"column_decimals": {"x": "comma"}}),
    "thousands": (b"x;y\n900;1,8\n1.250;2,5\n3.500;7\n4.000;8\n", {}),
    "percent": (b"x;y\n1,234%;2,468\n20,5%;41,0\n40%;80\n60%;120\n", {}),
    "dollars": (b"x,y\n$1.50,3\n$2,4\n$3,7\n$4,8\n", {}),
    "centimetres": (b"x,y\n1.5 cm,3\n2 cm,4\n3 cm,7\n4 cm,8\n", {}),
    "no header": (b"1.5,3\n2,4\n3,7\n4,8\n", {}),
    "a number for a name": (b"400,y\n1.5,3\n2,4\n3,7\n4,8\n", {"header_row": 1}),
    "a comma in the name": (b'"a, b; c",y\n1.5,3\n2,4\n3,7\n4,8\n', {}),
    "transposed": (b"x,1.5,2,3,4\ny,3,4,7,8\n", {"transpose": True}),
}


@pytest.mark.parametrize("numbers", [[1.234], [1234.0], [0.1 + 0.2, -1e-7, 1.0, 2.0, 3.0, 2.5e20]])
@pytest.mark.parametrize("case", TABLES)
def test_typed_numbers_are_exact(case, numbers):
    data, reading = TABLES[case]
    analysis = Analysis(Source("d.csv", data)).changed("data", **reading)
    name = analysis.table().columns[0].name
    new = predictions(typed(analysis, *({name: number} for number in numbers)))
    assert new.model.design(new.table).x.ravel().tolist() == numbers


def test_a_row_waits_for_a_feature_that_it_lacks():
    analysis = typed(BASE, {"a": 2.0}, {"a": 1.0, "b": 2.0})
    assert analysis.for_task("regression").predict.data == b'"a","b"\n"1","2"\n'
    assert predictions(analysis).values == pytest.approx([8], abs=0.01)
    new = predictions(analysis.changed("regression", x=["a"]))
    assert new.model.design(new.table).x.tolist() == [[2], [1]]
    assert predictions(analysis.changed("regression", x=["a", "kind"])) is None


def test_a_typed_category_is_scored():
    analysis = typed(BASE.changed("regression", x=["kind"]), {"kind": "q"}, {"kind": "p"})
    assert predictions(analysis).values == pytest.approx([22, 20], abs=0.01)


def test_one_pages_file_leaves_the_other_page_alone():
    own = typed(BASE, {"a": 2.0}, {"a": 1.0, "b": 2.0})
    both = own.with_rows(NewRows("classification", WRONG))
    assert both.for_task("regression") == own.for_task("regression")
    assert both.for_task("classification").predict == WRONG
    assert to_file(both, "regression", afresh) == to_file(own, "regression", afresh)
    assert reopened(both, "regression").new_rows == own.new_rows
    assert reopened(both, "data").new_rows == both.new_rows


def test_a_draft_keeps_the_rows_of_both_pages():
    both = typed(BASE, {"a": 2.0, "kind": "p"}).with_rows(NewRows("classification", WRONG))
    parsed = manifest.parse(manifest.written(both, "regression", None, {}, {}), "It")
    assert manifest.analysis_of(parsed, manifest.files_of(both)) == both


def test_a_saved_file_to_predict_belongs_to_the_saved_page():
    opened = reopened(replace(BASE, predict=WRONG), "classification")
    assert opened.predict == opened.for_task("classification").predict == WRONG
    assert opened.for_task("regression").predict is None


def test_typing_completing_and_removing_a_row(site, visit):
    window = visit(f"{site}/classification", height=1300)
    page = window.page
    window.upload({"d.csv": b"a,b,kind\n3,8,p\n1,5,p\n6,2,q\n2,7,p\n5,3,q\n4,1,q\n2,6,p\n6,4,q\n"})
    window.tab("Predict")
    expect(page.get_by_placeholder("3.625 ± 1.8")).to_have_value("")
    page.get_by_placeholder("3.625 ± 1.8").fill("1.23456789")
    page.get_by_role("button", name="Predict", exact=True).click()
    expect(page.get_by_text("Not predicted yet: 1 row")).to_be_visible()

    page.reload()
    expect(page.get_by_text("Not predicted yet: 1 row")).to_be_visible()
    window.settle()
    grid = page.get_by_test_id("stDataFrame").first
    grid.click(position={"x": grid.bounding_box()["width"] - 60, "y": 52})
    page.keyboard.press("Enter")
    page.locator("#portal input").fill("5")
    page.wait_for_timeout(300)
    page.keyboard.press("Enter")
    expect(page.get_by_text("Not predicted yet")).to_have_count(0)
    window.settle()
    row = window.download("Predictions as CSV").decode().splitlines()[1].split(",")
    assert (row[0], *row[-2:]) == ("p", "1.23456789", "5")

    checkbox = {"x": grid.bounding_box()["width"] * 0.175, "y": 52}
    grid.hover(position=checkbox)
    page.wait_for_timeout(300)
    grid.click(position=checkbox, delay=100)
    expect(page.get_by_test_id("stDataFrame")).to_have_count(0)
