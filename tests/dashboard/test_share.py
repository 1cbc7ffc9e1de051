import pytest
from playwright.sync_api import expect

from tests import servers
from tests.data import blob_frame, csv

MINE = {"mine.csv": csv(blob_frame(77, gap=0.5))}


def blocks(window):
    return window.page.get_by_role("dialog").get_by_test_id("stCode")


def listed(window, count):
    expect(blocks(window)).to_have_count(count)
    return [text.strip() for text in blocks(window).all_inner_texts()]


def close_dialog(window):
    window.page.get_by_role("dialog").get_by_role("button", name="Close").click()
    window.settle()


def copied(window, noun):
    """What the button puts on the clipboard, without the interface that plain HTTP lacks."""
    window.page.context.grant_permissions(["clipboard-read"])
    window.page.evaluate(
        """window.clipboard ??= navigator.clipboard;
        Object.defineProperty(navigator, "clipboard", {value: undefined}); null"""
    )
    window.page.get_by_role("button", name=f"Copy {noun}").first.click()
    expect(window.page.get_by_role("button", name="Copied")).to_be_visible()
    return window.page.evaluate("window.clipboard.readText()")


@pytest.fixture
def maker(site, visit):
    window = visit(f"{site}/classification")
    window.upload(MINE)
    return window


def test_a_samples_link_is_short_and_opens_its_tab(site, visit):
    window = visit(f"{site}/classification?sample=wine&folds=4")
    window.tab("Predict")
    link = f"{site}/classification?sample=wine&folds=4&v=2&tab=Predict"
    assert window.create_link() == [link]
    assert copied(window, "link") == link
    expect(visit(link).page.get_by_role("tab", selected=True)).to_have_text("Predict")


def test_links_stay_listed_through_another_link_a_reload_and_a_deletion(maker, visit):
    first = maker.create_link()
    assert [copied(maker, "link"), copied(maker, "secret")] == first
    maker.click("Create link")
    assert listed(maker, 2) == first
    close_dialog(maker)
    maker.tab("Per class")
    maker.create_link()
    both = listed(maker, 4)
    assert both[2:] == first
    expect(visit(both[0]).page.get_by_role("tab", selected=True)).to_have_text("Per class")

    maker.page.reload()
    maker.headline.wait_for()
    maker.click("Share")
    assert listed(maker, 4) == both
    maker.page.get_by_role("dialog").get_by_role("button", name="Delete").first.click()
    assert listed(maker, 2) == first


def test_a_link_deleted_from_another_browser_is_not_handed_out(maker, site, visit):
    link, secret = maker.create_link()
    other = visit(site)
    other.click("Share")
    other.type("Secret of the link to delete", secret)
    other.click("Delete link")
    expect(other.page.get_by_text("are deleted")).to_be_visible()
    maker.click("Create link")
    expect(blocks(maker).first).not_to_have_text(link)
    assert "of 77" in visit(listed(maker, 2)[0]).headline.inner_text()


def test_links_are_listed_in_a_browser_that_keeps_no_cookie(site, visit):
    window = visit(f"{site}/classification")
    context = window.page.context
    context.route(
        "**/static/js/index.*", lambda route: (context.clear_cookies(), route.continue_())
    )
    window.page.reload()
    window.headline.wait_for()
    window.settle()
    window.upload(MINE)
    expect(window.page.get_by_text("would be lost on a reload")).to_be_visible()
    made = window.create_link()
    close_dialog(window)
    window.click("Share")
    assert listed(window, 2) == made


def test_a_secret_stays_listed_while_the_database_is_down(visit, tmp_path):
    with servers.dashboard(f"sqlite:///{tmp_path / 'links.sqlite'}") as site:
        window = visit(f"{site}/classification")
        window.upload(MINE)
        _, secret = window.create_link()
        (tmp_path / "links.sqlite").write_text("not a database" * 100)
        window.click("Create link")
        assert listed(window, 1) == [secret]


def test_the_command_and_code_are_copied_as_text_and_name_the_download(site, visit):
    window = visit(f"{site}/classification")
    window.upload({"`${a}` <b>.csv": MINE["mine.csv"]})
    window.click("Share")
    window.tab("Code")
    assert copied(window, "command") == "foldline classify '`${a}` _b_.csv' --label=kind"
    assert "classify(\n    '`${a}` _b_.csv',\n    label='kind',\n)" in copied(window, "code")
    with window.page.expect_download() as started:
        window.page.get_by_role("dialog").get_by_role("button", name="_b_.csv").click()
    assert started.value.suggested_filename == "`${a}` _b_.csv"
