import html
import re

import pytest
from streamlit.testing.v1 import AppTest

from core import paths, progress
from core.analysis.samples import SAMPLES
from tests.data import HEIGHTS, IRIS, blob_frame, csv, hostile_frame

TABS = {
    "data": ["Preview", "Columns"],
    "regression": ["Line", "Folds", "Descent", "Learning rate", "Assignment", "Trust", "Predict"],
    "classification": ["Confusion", "Gamma", "Per class", "Map", "Features", "Model", "Predict"],
}


class Visitor:
    def __init__(self, page="data", **query):
        self.app = AppTest.from_file(paths.SHELL, default_timeout=60)
        self.app.query_params.update(query)
        self.run()
        self.go(page)

    def run(self):
        assert not self.app.run().exception

    def go(self, page):
        self.page = page
        self.app.switch_page(str(paths.PAGES / f"{page}.py"))
        self.run()

    def tab(self, name):
        self.app.session_state["visit"].tabs[self.page] = name
        self.run()

    def set(self, name, value):
        self.app.get_by_key(f"{self.page}.{name}").set_value(value)
        self.run()

    def press(self, label):
        next(button for button in self.app.button if button.label == label).click()
        self.run()

    def type_row(self, *numbers):
        for box, number in zip(self.app.main.number_input, numbers, strict=True):
            box.set_value(number)
        self.press("Predict")

    def upload(self, *files, label="Upload your data"):
        uploader = next(box for box in self.app.file_uploader if box.label == label)
        for i, file in enumerate(files):
            uploader.upload(f"file{i}.csv", file if isinstance(file, bytes) else file.read_bytes())
        self.run()

    @property
    def headline(self):
        blocks = "".join(block.value for block in self.app.html)
        return html.unescape(re.search("<h1.*?>(.*?)</h1>", blocks)[1])

    @property
    def errors(self):
        return [error.value for error in self.app.error]


@pytest.mark.parametrize("sample", SAMPLES)
def test_every_tab_of_every_sample(sample):
    visitor = Visitor(sample=sample)
    for page in ("data", SAMPLES[sample].page):
        visitor.go(page)
        for tab in TABS[page]:
            visitor.tab(tab)
            assert not visitor.errors
            assert [t.label for t in visitor.app.tabs if len(t.children)] == [tab]


ODD_TABLES = {
    "two rows": b"v,w,k\n1,5,A\n2,7,B\n",
    "three rows": b"v,w,k\n1.5,5,A\n2,7,B\n2.5,9,B\n",
    "constant y, equal means": b"v,k,y\n1,A,5\n2,A,5\n1,B,5\n2,B,5\n",
    "one feature": csv(blob_frame(40, 1, 4)),
    "wide": csv(blob_frame(12, 300, 2)),
    "26 classes": csv(blob_frame(260, 5, 26)),
    "hostile names": csv(hostile_frame()),
    "our own names": csv(blob_frame().set_axis(["Line", "Term", "Probability", "Class"], axis=1)),
    "extremes": csv(blob_frame().assign(f0=lambda f: f.f0 * 1e90, f2=lambda f: f.f2 * 1e-90)),
    "text only": b"a,b\nx,p\ny,q\nx,p\ny,p\nx,q\n",
}


@pytest.mark.parametrize("name", ODD_TABLES)
@pytest.mark.parametrize("changes", [{}, {"method": "fixed", "alpha": 0.5}])
def test_odd_tables_give_a_result_or_one_message_on_every_tab(name, changes):
    visitor = Visitor()
    visitor.upload(ODD_TABLES[name])
    for page, tabs in TABS.items():
        visitor.go(page)
        for setting, home in {"method": "regression", "alpha": "classification"}.items():
            if setting in changes and page == home:
                if setting == "alpha":
                    visitor.set("tune_alpha", False)
                visitor.set(setting, changes[setting])
        for tab in [*tabs, *["Two classes"] * (page == "classification")]:
            visitor.tab(tab)
            assert len(visitor.errors) + bool(visitor.app.tabs) == 1


def test_pages_without_data_open_on_a_fitting_sample():
    visitor = Visitor("regression")
    assert visitor.headline.startswith("y = 1.9999 × x")
    visitor.go("classification")
    assert "of 150 unseen rows" in visitor.headline


def test_the_assignments_files_fill_in_the_settings_in_either_order():
    data, parameters = HEIGHTS[0], HEIGHTS[1].read_bytes().replace(b" 50", b" 51")
    for uploads in ([(data, parameters)], [(data,), (parameters,)], [(parameters,), (data,)]):
        visitor = Visitor("regression")
        for files in uploads:
            visitor.upload(*files)
        assert visitor.app.number_input(key="regression.iterations").value == 51
        assert "bouncing" in visitor.app.warning[0].value
    visitor.press("Use the adaptive method")
    assert not visitor.app.warning


def test_results_follow_the_controls_and_survive_page_switches():
    visitor = Visitor("classification", sample="wine")
    recommended = visitor.headline
    visitor.set("preset", "Textbook")
    visitor.set("gamma_min", (0.0, 0.9))
    textbook = visitor.headline
    assert textbook != recommended
    visitor.go("regression")
    visitor.go("classification")
    assert visitor.headline == textbook
    assert visitor.app.get_by_key("classification.target").value == "scalar"


def test_a_bad_upload_or_setting_costs_nothing():
    visitor = Visitor("classification", sample="wine")
    visitor.set("folds", 7)
    before = visitor.headline
    visitor.upload(b"\x89PNG\0\0")
    assert (len(visitor.errors), visitor.headline) == (1, before)
    visitor.set("gamma_steps", 5000)
    assert ("1,001" in visitor.errors[0], visitor.headline) == (True, before)
    assert visitor.app.number_input(key="classification.gamma_steps").value is None


def test_remedies_are_one_click():
    visitor = Visitor("regression")
    visitor.upload(b"x\ty\n1,250\t2\n2,250\t4\n3,250\t6\n4,250\t8\n5,250\t10\n6,250\t1z\n")
    visitor.press("It is a decimal comma")
    assert "line 7" in visitor.errors[0]
    visitor.press("Treat them as missing")
    assert visitor.headline == "y = 2 × x − 0.5"


def test_pasting_and_overriding_the_header():
    visitor = Visitor()
    visitor.app.text_area[0].set_value("20\t21\n1\t5\n3\t6")
    visitor.press("Use pasted data")
    assert visitor.headline == "3 rows, 2 columns"
    visitor.set("header_row", 9)
    visitor.press("Find the header automatically")
    visitor.set("header_row", 1)
    assert visitor.headline == "2 rows, 2 columns"


def test_predicting_typed_and_uploaded_rows():
    visitor = Visitor("classification", sample="iris")
    visitor.tab("Predict")
    visitor.type_row(5.1, 3.5, 1.4, 0.2)
    assert visitor.app.dataframe[-1].value["Predicted class"].tolist() == ["setosa"]
    visitor.upload(b"a,b\n1,2\n", label="New rows")
    assert "no column" in visitor.errors[0]
    visitor.press("Remove")
    visitor.upload(IRIS, label="New rows")
    assert len(visitor.app.dataframe[0].value) == 150


def test_a_typed_percentage_is_not_taken_for_a_fraction():
    visitor = Visitor("regression")
    visitor.upload(b"rate;y\n1,234%;2,468\n20,5%;41,0\n40%;80\n60%;120\n")
    visitor.tab("Predict")
    visitor.type_row(1.234)
    assert 2.468 in visitor.app.dataframe[-1].value.round(3).iloc[0].tolist()


@pytest.mark.parametrize("query", [{"link": "0" * 32}, {"sample": "nope"}, {"settings": "AAAA"}])
def test_a_bad_address_gets_only_a_message_and_a_way_on(query):
    visitor = Visitor(**query)
    assert (len(visitor.errors), len(visitor.app.tabs)) == (1, 0)
    visitor.press("Start with other data")
    assert visitor.headline == "What line fits? Which class is this?"


def test_visitors_do_not_see_each_others_data():
    Visitor().upload(csv(blob_frame()))
    assert Visitor().headline == "What line fits? Which class is this?"


def test_progress_can_be_reported_from_anywhere_on_the_page(monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(progress, "INTERVAL_SECONDS", 0)
    visitor = Visitor("classification")
    visitor.upload(csv(blob_frame()))
    assert ("of 60" in visitor.headline, len(visitor.app.progress)) == (True, 0)


@pytest.mark.parametrize(("folds", "notes"), [(12, []), (20, ["Only the first 12 of 20"])])
def test_the_folds_tab_says_when_histograms_are_left_out(folds, notes):
    visitor = Visitor("regression")
    visitor.set("folds", folds)
    visitor.tab("Folds")
    captions = [caption.value for caption in visitor.app.caption]
    assert [text.split(" histograms")[0] for text in captions if "histograms" in text] == notes
