import re

import pytest
from playwright.sync_api import expect

from tests.data import HEIGHTS

PRICES = b"day,size,price\n" + b"".join(
    b"2024-01-%02d,%d,%d\n" % (day, day * 7 % 11, 100 + day**2) for day in range(1, 29)
)


def test_play_resumes_after_pause(visit, site):
    window = visit(f"{site}/regression")
    window.tab("Descent")
    step = window.page.locator(".slider-label", has_text="Step")
    play, pause = (window.page.locator(".updatemenu-button", has_text=t) for t in ("Play", "Pause"))
    play.click()
    expect(step).to_have_text(re.compile(r"Step [12]\d$"))
    pause.click()
    window.settle()
    paused = step.text_content()
    play.click()
    expect(step).not_to_have_text(paused)
    assert int(step.text_content().split()[-1]) > int(paused.split()[-1])
    window.errors.remove("undefined")  # Plotly rejects the promise of an animation that is paused


@pytest.mark.parametrize("uploaded", [False, True])
def test_doing_as_the_assignment_does_restores_the_parameter_file(visit, site, uploaded):
    window = visit(f"{site}/regression")
    if uploaded:
        parameters = b"num_iterations: 37\nlearning_rate: 0.05\n"
        window.upload({"data.txt": HEIGHTS[0].read_bytes(), "parameters.txt": parameters})
    window.tab("Assignment")
    before = window.download("Output")
    window.page.get_by_role("radio", name="adaptive").click()
    for label, value in {"Iterations": 1000, "Learning rate": 0.5, "Folds": 4}.items():
        window.settle()
        window.type(label, value)
    window.settle()
    assert window.download("Output") != before
    window.click("Do as the assignment does")
    assert window.download("Output") == before


def test_the_output_downloaded_is_the_one_on_screen(visit, site):
    window = visit(f"{site}/regression")
    window.tab("Assignment")
    window.page.locator('input[aria-label="Decimals"]').fill("5")
    saved = window.download("Output").decode()
    window.settle()
    assert saved.strip() == window.page.get_by_test_id("stCode").first.inner_text().strip()
    assert "1.99987" in saved
    assert window.download("Output").decode() == saved


def test_the_pickers_offer_terms_and_dates(visit, site):
    window = visit(f"{site}/regression")
    window.upload({"prices.csv": PRICES})
    for picker, option in [("Predict (y)", "log(price)"), ("Predict from (x)", "day")]:
        window.page.get_by_role("combobox", name=picker).click()
        window.page.get_by_role("option", name=option, exact=True).click()
        window.settle()
    expect(window.headline).to_contain_text(re.compile(r"log\(price\) = .*size.*day"))
