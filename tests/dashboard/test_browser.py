import re

from playwright.sync_api import expect

from tests.dashboard.test_pages import TABS
from tests.data import HEIGHTS, HOSTILE_CLASSES, HOSTILE_COLUMNS, blob_frame, csv, hostile_frame

HOSTILE_FILE = "<b>x<b> ![c](c.png) =1+1.csv"


def test_upload_move_a_control_and_see_the_numbers_change(visit, site):
    window = visit(site)
    window.upload({file.name: file.read_bytes() for file in HEIGHTS})
    window.click("Fit a line")
    expect(window.headline).to_contain_text("y = 1.9999")
    window.type("Iterations", 51)
    expect(window.headline).to_contain_text("y = 1.8999")
    expect(window.page.get_by_test_id("stAlert")).to_contain_text("bouncing")

    window.click("Classification", "link")
    window.click("Regression", "link")
    window.tab("Assignment")
    assert window.download("Output").splitlines()[3].startswith(b"  1.900")


def test_the_descent_plays_in_the_browser(visit, site):
    window = visit(f"{site}/regression")
    window.tab("Descent")
    step = window.page.locator(".slider-label", has_text="Step")
    expect(step).to_have_text("Step 50")
    window.page.locator(".updatemenu-button", has_text="Play").click()
    expect(step).to_have_text(re.compile(r"Step [12]?\d$"))


def test_a_sample_link_carries_its_settings(visit, site):
    maker = visit(f"{site}/regression?sample=heights")
    maker.type("Learning rate", 0.02)
    expect(maker.headline).to_contain_text("y = 0.9999")
    (link,) = maker.create_link()
    expect(maker.page.get_by_role("dialog")).to_contain_text("Only this computer")
    assert link == f"{site}/regression?sample=heights&learning_rate=0.02&v=2"
    expect(visit(link).headline).to_have_text(maker.headline.inner_text())


def test_the_analysis_file_downloads_and_uploads(visit, site):
    maker = visit(f"{site}/classification")
    maker.upload({"mine.csv": csv(blob_frame(77, gap=0.5))})
    maker.tab("Per class")
    maker.click("Share")
    saved = maker.download("Analysis file")
    other = visit(site)
    other.upload({"mine.foldline": saved})
    expect(other.headline).to_have_text(maker.headline.inner_text())
    assert "of 77" in other.headline.inner_text()
    expect(other.page.get_by_role("tab", selected=True)).to_have_text("Per class")


def assert_inert(page):
    live = "img[src*='.png'], a[href*='example.com'], .js-plotly-plot a[href], .emoji"
    assert page.locator(live).count() == 0
    assert not {"bold", "x", "kind"} & set(page.locator("b, strong").all_inner_texts())


def test_users_text_stays_text_on_every_page_and_in_the_report(visit, site, tmp_path):
    window, content = visit(site), csv(hostile_frame())
    window.upload({HOSTILE_FILE: content})
    for page, tabs in TABS.items():
        window.click(page.title(), "link")
        for tab in tabs:
            window.tab(tab)
            assert_inert(window.page)
    main = window.page.get_by_test_id("stMain")
    for text in (HOSTILE_FILE, *HOSTILE_COLUMNS):
        expect(main).to_contain_text(text)
    window.tab("Confusion")
    expect(window.page.locator(".matrices b")).to_have_text(sorted(HOSTILE_CLASSES))
    expect(window.page.locator(".matrix tbody th")).to_have_text(sorted(HOSTILE_CLASSES))

    window.click("Share")
    window.tab("Code")
    assert_inert(window.page)
    window.tab("Files")
    (tmp_path / "report.html").write_bytes(window.download("Report"))
    report = visit((tmp_path / "report.html").as_uri(), offline=True)
    expect(report.headline).to_have_text(window.headline.inner_text())
    expect(report.page.locator(".js-plotly-plot .cartesianlayer")).to_have_count(3)
    expect(report.page.locator(".matrix tbody th")).to_have_text(sorted(HOSTILE_CLASSES))
    expect(report.page.locator(".matrices b")).to_have_text(sorted(HOSTILE_CLASSES))
    assert_inert(report.page)


def test_nothing_overflows_at_phone_width(visit, site):
    window = visit(f"{site}/classification?sample=breast_cancer", width=390, height=800)
    expect(window.headline).to_be_in_viewport()
    main = window.page.get_by_test_id("stMain")
    assert main.evaluate("main => main.scrollWidth <= main.clientWidth")
