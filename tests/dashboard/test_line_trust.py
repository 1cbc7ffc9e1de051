import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.data import csv

X = np.linspace(1, 10, 150)
NOISE = np.random.default_rng(0).normal(size=len(X))


def test_one_click_cures_a_curve(visit, site):
    window = visit(f"{site}/regression")
    window.upload({"bent.csv": csv(pd.DataFrame({"x": X, "y": (X - 4) ** 2 + NOISE}))})
    expect(window.page.get_by_test_id("stAlert")).to_contain_text("the held-out error falls by")
    window.click("Add x^2")
    expect(window.headline).to_contain_text("^2")
    expect(window.page.get_by_test_id("stAlert")).to_have_count(0)
    tabs = window.page.get_by_role("tab").all_inner_texts()
    assert tabs[-3:] == ["Descent", "Learning rate", "Assignment"]
    window.tab("Trust")
    expect(window.page.get_by_text("Holds")).to_have_count(5)


def test_a_time_series_has_robust_errors_and_reads_back(visit, site):
    days = pd.date_range("2024-01-01", periods=len(X))
    waves = np.convolve(NOISE, np.ones(4), "same")
    window = visit(f"{site}/regression")
    window.upload({"series.csv": csv(pd.DataFrame({"day": days, "level": X + waves}))})
    expect(window.page.locator(".xtick").first).to_contain_text("2024")
    window.type("Read x back from y", 5)
    expect(window.page.get_by_text("calibration interval")).to_be_visible()
    window.tab("Trust")
    expect(window.page.get_by_text("are robust (Newey-West)")).to_be_visible()
