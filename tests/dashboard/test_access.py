"""The pages can be read in both themes and on a phone, and worked without a mouse."""

import struct
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import expect

COLOURS = """element => {
    const channels = colour => colour.match(/[\\d.]+/g).map(Number);
    const [red, green, blue, alpha = 1] = channels(getComputedStyle(element).color);
    let opacity = alpha;
    for (; ; element = element.parentElement) {
        const style = getComputedStyle(element), behind = channels(style.backgroundColor);
        if (behind.length == 3) return [[red, green, blue], opacity, behind];
        opacity *= style.opacity;
    }
}"""
BOXES = "all => all.map(one => [one.textContent, one.getBoundingClientRect().toJSON()])"
LEVEL_TICKS = ".cartesianlayer g[class$=tick] text:not([transform*=rotate])"
GAPS = b"a,b,c\n1,5,2.1\n2,3,3.9\n3,8,\n4,1,8.2\n5,9,9.7\n6,2,12.4\n7,7,13.8\n8,4,16.1\n"


def luminance(colour):
    shares = np.array(colour) / 255
    linear = np.where(shares <= 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4)
    return linear @ [0.2126, 0.7152, 0.0722]


def contrast(ink, opacity, paper):
    """WCAG 2's ratio."""
    seen = opacity * np.array(ink) + (1 - opacity) * np.array(paper)
    dark, light = sorted([luminance(seen), luminance(paper)])
    return (light + 0.05) / (dark + 0.05)


def boxes(page, selector):
    return [(text, box) for text, box in page.locator(selector).evaluate_all(BOXES) if box["width"]]


def overlapping(pairs):
    sides = ("left", "right"), ("top", "bottom")
    return [
        (first, second)
        for (first, a), (second, b) in pairs
        if all(min(a[end], b[end]) - max(a[start], b[start]) > 1 for start, end in sides)
    ]


def tab_to(window, target, key="Tab"):
    target.wait_for()
    for _ in range(80):
        window.page.keyboard.press(key)
        if target.evaluate("target => target == document.activeElement"):
            return
    pytest.fail(f"{key} never reaches {target}")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_captions_and_notes_meet_wcag_aa(visit, site, theme):
    window = visit(f"{site}/regression", color_scheme=theme)
    window.upload({"gaps.csv": GAPS})
    captions = window.page.get_by_test_id("stCaptionContainer").locator("p")
    expect(captions.filter(has_text="left out").first).to_be_attached()
    assert min(contrast(*caption.evaluate(COLOURS)) for caption in captions.all()) >= 4.5


@pytest.mark.parametrize(
    ("address", "tabs"),
    [
        ("regression?sample=heights", ["Line", "Folds", "Descent", "Learning rate", "Trust"]),
        ("classification?sample=iris", ["Gamma", "Per class", "Map", "Features"]),
    ],
    ids=["regression", "classification"],
)
def test_on_a_phone_toolbars_cover_nothing_and_ticks_stay_apart(visit, site, address, tabs):
    window = visit(f"{site}/{address}", width=390, height=800)
    page, found = window.page, {}
    for tab in tabs:
        window.tab(tab)
        page.locator(".modebar .downloads").first.wait_for()
        toolbars = boxes(page, ".modebar, [data-testid=stElementToolbarButtonContainer]")
        content = boxes(page, ".stMain :is(.main-svg, [role=tab], h3, p, input, canvas)")
        ticks = boxes(page, LEVEL_TICKS)
        assert ticks
        found[tab] = overlapping((bar, other) for bar in toolbars for other in content)
        found[tab] += overlapping(combinations(ticks, 2))
    assert found == {tab: [] for tab in tabs}


def test_a_figure_downloads_for_print_and_cannot_be_uploaded(visit, site):
    window = visit(f"{site}/regression")
    drawing = ElementTree.fromstring(window.download("Download as SVG"))
    assert "Fitted line" in drawing.itertext()
    assert struct.unpack(">II", window.download("Download as PNG")[16:24]) == (2400, 1200)
    labels = window.page.locator(".modebar button").evaluate_all("all => all.map(b => b.ariaLabel)")
    assert labels == ["Zoom", "Reset axes", "Download as SVG", "Download as PNG"]


def test_upload_choose_a_column_change_tab_and_share_by_keyboard(visit, site):
    window = visit(f"{site}/regression")
    page, keys = window.page, window.page.keyboard
    with page.expect_file_chooser() as chooser:
        tab_to(window, page.get_by_test_id("stFileUploaderDropzone").locator("button"))
        keys.press("Enter")
    chooser.value.set_files({"name": "gaps.csv", "mimeType": "text/csv", "buffer": GAPS})
    expect(window.headline).to_contain_text("c = ")
    window.settle()

    tab_to(window, page.get_by_test_id("stSelectbox").get_by_role("combobox").first)
    keys.press("ControlOrMeta+a")
    keys.type("b")
    expect(page.get_by_role("option")).to_have_text(["b"])
    keys.press("ArrowDown")
    keys.press("Enter")
    expect(window.headline).to_contain_text("b = ")
    window.settle()

    tab_to(window, page.get_by_role("tab", name="Line"))
    keys.press("ArrowRight")
    expect(page.get_by_text("Each fold's test errors")).to_be_visible()
    window.settle()

    tab_to(window, page.get_by_role("button", name="Share"), "Shift+Tab")
    keys.press("Enter")
    tab_to(window, page.get_by_role("button", name="Create link"))
    keys.press("Enter")
    expect(page.get_by_role("dialog").get_by_test_id("stCode").first).to_contain_text(site)
    keys.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)
