"""The Data page: seeing the plan, changing it, and mending a refused file."""

import io

import pandas as pd
from playwright.sync_api import expect

from tests.dashboard.test_pages import Visitor
from tests.data import HEIGHTS, csv

SALES = b"shop,x,y\nA,1.10,21\nB,2.25,43\nC,3.50,68\nD,4.75,97\nE,6.00,118\nTotal,17.60,347\n"
AMBIGUOUS = b"x\ty\n1,250\t2\n2,250\t4\n3,250\t6\n4,250\t8\n5,250\t10\n6,250\t12\n"


def opened(*files, page="data"):
    visitor = Visitor(page)
    visitor.upload(*files)
    return visitor


def workbook(**sheets):
    content = io.BytesIO()
    with pd.ExcelWriter(content) as book:
        for name, cells in sheets.items():
            pd.DataFrame(cells).to_excel(book, sheet_name=name, index=False)
    return content.getvalue()


def shown(visitor):
    return visitor.app.dataframe[0].value


def labels(visitor):
    return [button.label for button in visitor.app.button]


def test_controls_show_the_guesses_and_go_back_to_them():
    visitor = opened(b"Report\n\nx;y\n1,5;2\n2,5;4\n3,5;7\n")
    guesses = {"separator": "semicolon", "header_row": "3", "decimal": "comma", "transpose": "no"}
    for name, guess in guesses.items():
        assert visitor.app.get_by_key(f"data.{name}").placeholder == f"Automatic: {guess}"
    assert "Guess everything again" not in labels(visitor)
    visitor.set("skip_lines", "4")
    assert visitor.headline == "2 rows, 2 columns"
    visitor.press("Guess everything again")
    assert visitor.headline == "3 rows, 2 columns"


def test_the_preview_has_cells_as_written_and_says_why_a_line_is_left_out():
    visitor = opened(SALES)
    assert shown(visitor)["x"].tolist() == ["1.10", "2.25", "3.50", "4.75", "6.00", "17.60"]
    assert shown(visitor)["Use"].tolist() == [True] * 5 + [False]
    visitor.app.toggle(key="only-left-out").set_value(True)
    visitor.run()
    assert shown(visitor)[["Line", "Left out as"]].to_numpy().tolist() == [
        [7, "a summary of other rows"]
    ]


def test_the_preview_pages_through_a_long_file():
    visitor = opened(csv(pd.DataFrame({"x": range(450), "y": range(1000, 550, -1)})))
    visitor.app.main.number_input[0].set_value(3)
    visitor.run()
    assert shown(visitor)["Line"].tolist() == list(range(402, 452))


def test_a_fix_adds_to_the_lines_that_are_set():
    visitor = opened(SALES)
    visitor.set("keep_lines", "2")
    visitor.app.button(key="finding-note-0").click()
    visitor.run()
    assert visitor.app.get_by_key("data.keep_lines").value == "2,7"


def test_missing_values_can_be_none_at_all():
    visitor = opened(b"region,y\nEU,1\nNA,2\nEU,4\nNA,3\n")
    visitor.tab("Columns")
    assert shown(visitor)["Missing"].tolist() == [2, 0]
    visitor.set("missing_values", "")
    visitor.tab("Columns")
    assert shown(visitor)["Missing"].tolist() == [0, 0]
    visitor.set("guess_missing_values", True)
    visitor.tab("Columns")
    assert shown(visitor)["Missing"].tolist() == [2, 0]


def test_a_refused_file_has_a_button_for_each_reading_and_a_way_back():
    visitor = Visitor(sample="iris")
    visitor.upload(AMBIGUOUS)
    visitor.upload(AMBIGUOUS)
    assert len(visitor.errors) == 1
    assert len([button for button in visitor.app.button if str(button.key).startswith("fix")]) == 2
    visitor.press("Undo")
    assert visitor.headline == "150 rows, 5 columns"


def test_the_controls_act_on_a_refused_file():
    visitor = Visitor(sample="iris")
    visitor.upload(AMBIGUOUS)
    visitor.set("decimal", "comma")
    assert (visitor.errors, visitor.headline) == ([], "6 rows, 2 columns")


def test_parameters_apply_after_a_mend():
    parameters = HEIGHTS[1].read_bytes().replace(b" 50", b" 51")
    visitor = opened(AMBIGUOUS, parameters, page="regression")
    visitor.app.button(key="fix-0").click()
    visitor.run()
    assert visitor.app.number_input(key="regression.iterations").value == 51


def test_an_empty_sheet_keeps_the_list_of_sheets():
    visitor = opened(workbook(Data={"x": [1, 2, 4], "y": [3, 5, 8]}, Blank={}))
    visitor.set("sheet", "Blank")
    assert len(visitor.errors) == 1
    assert visitor.app.get_by_key("data.sheet").options == ["Data", "Blank"]
    visitor.set("sheet", "Data")
    assert visitor.headline == "3 rows, 2 columns"


def test_the_screen_says_when_it_cuts_columns():
    visitor = opened(b"x,y\n1,2\n2,4\n3,7\n4,8\n5,9\n", page="regression")
    visitor.tab("Predict")
    new = pd.DataFrame({"x": [1.5, 2.5]} | {f"c{i}": ["0007", "1.10"] for i in range(400)})
    visitor.upload(csv(new), label="New rows")
    assert shown(visitor)["c251"].tolist() == ["0007", "1.10"]
    assert any("300 of 407 columns" in caption.value for caption in visitor.app.caption)


def click_cell(window, x, row):
    """The table is drawn on a canvas, with rows 33 pixels high."""
    table = window.page.get_by_test_id("stDataFrame").first
    place = {"x": x, "y": 33 * row + 50}
    table.hover(position=place)
    window.settle()
    table.click(position=place, delay=50)
    window.settle()


def test_a_columns_kind_is_set_in_its_profile(visit, site):
    window = visit(site)
    window.upload({"sales.csv": SALES})
    window.unfold("Lines and columns")
    window.tab("Columns")
    click_cell(window, 33, 2)
    window.page.keyboard.press("ArrowRight")
    for kind, setting in [("text", "y=text"), ("automatic", "")]:
        window.settle()
        window.page.keyboard.press("Enter")
        window.page.get_by_role("option", name=kind).click()
        expect(window.page.get_by_label("Kinds of columns", exact=True)).to_have_value(setting)


def test_ticking_leaves_lines_out_and_puts_them_back(visit, site):
    window = visit(site)
    window.upload({"sales.csv": SALES})
    window.unfold("Lines and columns")
    skipped, kept = (
        window.page.get_by_label(f"Lines to {verb}", exact=True) for verb in ("leave out", "keep")
    )
    click_cell(window, 33, 5)
    expect(kept).to_have_value("7")
    click_cell(window, 33, 1)
    expect(skipped).to_have_value("3")
    click_cell(window, 33, 1)
    expect(skipped).to_have_value("")
    expect(kept).to_have_value("3,7")
    window.settle()
    expect(window.headline).to_have_text("6 rows, 3 columns")
    window.click("Guess everything again")
    expect(window.headline).to_have_text("5 rows, 3 columns")
    click_cell(window, 33, 5)
    expect(window.headline).to_have_text("6 rows, 3 columns")
