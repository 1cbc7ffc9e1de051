"""The report on paper, and its figures as files."""

import re
import struct

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from core import classify, regress
from core.present.report import result_report
from tests.browser import Window

A4_WIDTH, A4_HEIGHT = 688, 1009
"""In pixels, inside the report's margins."""


def genes():
    kinds = np.arange(60) % 4
    values = np.random.default_rng(0).normal(size=(60, 2308)) + 0.3 * kinds[:, None]
    frame = pd.DataFrame(values.round(3)).add_prefix("gene")
    frame.insert(0, "sample_id", [f"S{i}" for i in range(60)])
    training = frame.assign(tumour=np.array(["BL", "EWS", "NB", "RMS"])[kinds])
    return classify(training, label="tumour", predict=frame)


def many_classes():
    kinds = np.arange(300) % 30
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 2)) + kinds[:, None])
    frame = frame.add_prefix("x").assign(kind=[f"variety number {k}" for k in kinds])
    return classify(frame, label="kind", gamma=1, predict=frame[:3])


def twenty_folds():
    x, noise = np.random.default_rng(0).normal(size=(2, 200))
    return regress(pd.DataFrame({"x": x, "y": 2 * x + noise}), folds=20)


def opened(browser, folder, result):
    (path := folder / "report.html").write_text(result_report(result, "", ""), "utf-8")
    return Window(browser, path.as_uri(), offline=True)


@pytest.mark.parametrize(
    ("analyse", "most_pages", "heading"),
    [(genes, 10, "P(RMS)"), (many_classes, 25, "P(variety number 29)"), (twenty_folds, 8, "t")],
)
def test_nothing_is_lost_on_a4(browser, tmp_path, analyse, most_pages, heading):
    page = opened(browser, tmp_path, analyse()).page
    pdf = page.pdf(format="A4", path=tmp_path / "report.pdf")
    assert 2 < len(re.findall(rb"/Type /Page\b", pdf)) <= most_pages

    page.emulate_media(media="print")
    page.set_viewport_size({"width": A4_WIDTH, "height": A4_HEIGHT})
    edges = "all => all.map(each => each.getBoundingClientRect().right)"
    assert max(page.locator("th, td, pre, .main-svg").evaluate_all(edges)) <= A4_WIDTH
    assert heading in page.locator(".wide thead th").all_inner_texts()
    for figure in page.locator("figure").all():
        assert figure.evaluate("each => getComputedStyle(each).breakInside") == "avoid"
        assert figure.bounding_box()["height"] < A4_HEIGHT - 100


def test_figures_download_and_are_never_offered_for_upload(browser, tmp_path):
    window = opened(browser, tmp_path, twenty_folds())
    assert window.download("Download as SVG").startswith(b"<svg")
    assert struct.unpack(">II", window.download("Download as PNG")[16:24]) == (2400, 1200)
    assert not window.page.locator("[data-title*='Share']").count()
    assert not window.errors


def test_share_offers_the_methods_and_a_command_for_powershell(site, visit):
    window = visit(f"{site}/classification")
    window.upload({"it's.csv": b"x,kind\n1,A\n2,A\n3,A\n4,A\n7,B\n8,B\n9,B\n11,B\n"})
    window.click("Share")
    window.tab("Methods")
    dialog = window.page.get_by_role("dialog")
    expect(dialog.get_by_test_id("stCode")).to_contain_text("“kind” (2 classes) from 1 feature")
    expect(dialog.get_by_role("button", name="Copy methods")).to_be_visible()
    window.tab("Code")
    dialog.get_by_text("PowerShell").click()
    expect(dialog.get_by_test_id("stCode").first).to_contain_text("classify 'it''s.csv'")
