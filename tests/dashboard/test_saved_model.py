"""A model file predicts without its training data, and is kept as any upload is."""

import io

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.data import blob_frame, csv

PATIENTS = blob_frame(77, gap=0.5).set_axis(["glucose", "insulin", "ferritin", "outcome"], axis=1)
NEW = {"new.csv": csv(PATIENTS.iloc[:9, :3])}
LINE = {"doses.csv": b"dose,effect\n" + b"".join(b"%d,%d\n" % (x, 2 * x + 1) for x in range(20))}


def test_a_classifier_is_saved_opened_elsewhere_and_kept(visit, site, tmp_path):
    maker = visit(f"{site}/classification")
    maker.upload({"patients.csv": csv(PATIENTS)})
    maker.tab("Predict")
    expect(maker.page.get_by_test_id("stMain")).to_contain_text("holds no rows")
    maker.upload(NEW, "New rows")
    answers, saved = maker.download("Predictions as CSV"), maker.download("Model file")

    other = visit(site)
    other.upload({"patients_model.json": saved})
    expect(other.headline).to_have_text("Predict “outcome”")
    expect(other.page.get_by_test_id("stMain")).to_contain_text("“glucose”, “insulin”, “ferritin”")
    other.upload(NEW, "New rows")
    other.reload()
    assert other.download("Predictions as CSV") == answers
    other.page.screenshot(path=tmp_path / "saved_model.png")

    other.click("Regression", "link")
    expect(other.headline).to_have_text("A saved model is open")
    other.page.go_back()
    expect(other.headline).to_have_text("Predict “outcome”")
    other.settle()
    other.upload(LINE)
    other.click("Undo")
    assert other.download("Predictions as CSV") == answers

    address = other.page.url
    other.click("Forget this data")
    other.open(address)
    expect(other.page.get_by_test_id("stAlert")).to_contain_text("does not hold")


def test_a_saved_line_takes_typed_rows_and_a_damaged_one_is_refused(visit, site):
    maker = visit(f"{site}/regression")
    maker.upload(LINE)
    maker.click("Share")
    maker.tab("Files")
    saved = maker.download("Model file")

    other = visit(site)
    other.upload({"doses_model.json": saved})
    other.page.get_by_role("spinbutton", name="dose").fill("50")
    other.click("Predict")
    other.reload()
    expect(other.page.get_by_test_id("stAlert").last).to_contain_text("beyond")
    answers = pd.read_csv(io.BytesIO(other.download("Predictions as CSV")))
    assert answers["Predicted effect"].tolist() == pytest.approx([101], abs=0.01)

    other.upload({"cut_model.json": saved[: len(saved) // 2]})
    expect(other.page.get_by_test_id("stAlert").first).to_contain_text("damaged")
    expect(other.headline).to_have_text("Predict “effect”")
    other.click("Share")
    assert other.download("Model file") == saved
