"""Nothing a visitor does by accident loses their work, and an address means what it shows."""

import re
import sqlite3
import time
from contextlib import closing
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from core.storage.database import Database
from core.storage.links import LinkStore
from tests import servers
from tests.data import HEIGHTS, blob_frame, csv

PATIENTS = blob_frame(77, gap=0.5).set_axis(["glucose", "insulin", "ferritin", "outcome"], axis=1)
UPLOAD = {"patients.csv": csv(PATIENTS)}
WELCOME = "What line fits? Which class is this?"
BRIEF = {"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "1", "FOLDLINE_SWEEP_SECONDS": "1"}


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    return tmp_path_factory.mktemp("kept") / "links.sqlite"


@pytest.fixture(scope="module")
def site(browser, database):
    with servers.dashboard(f"sqlite:///{database}", **BRIEF) as url:
        yield url


def run_sql(database, statement):
    with closing(sqlite3.connect(database)) as connection, connection:
        return connection.execute(statement).fetchall()


def owners(database):
    return set(run_sql(database, "SELECT owner_hash FROM foldline_drafts"))


def query(window):
    return dict(parse_qsl(urlsplit(window.page.url).query))


def main(window):
    return window.page.get_by_test_id("stMain")


def number(window, label):
    return window.page.get_by_role("spinbutton", name=label)


def set_number(window, label, value):
    before = window.page.url
    window.type(label, value)
    expect(window.page).not_to_have_url(before)
    window.settle()


def at_work(visit, site):
    """A window with an upload, and a setting changed."""
    window = visit(f"{site}/classification")
    window.upload(UPLOAD)
    set_number(window, "Folds", 7)
    return window


def assert_at_work(window, folds=7):
    expect(window.headline).to_contain_text("of 77")
    expect(number(window, "Folds")).to_have_value(str(folds))


def assert_only_a_message(window, words):
    expect(window.page.get_by_test_id("stAlert")).to_contain_text(words)
    window.settle()
    assert window.page.locator("h1").count() == window.page.get_by_role("tab").count() == 0
    expect(main(window)).not_to_contain_text("Sample")


def test_an_upload_survives_a_reload_and_is_shown_to_no_one_else(visit, site, database):
    window = at_work(visit, site)
    window.tab("Per class")
    answer, address = window.headline.inner_text(), window.page.url
    window.reload()
    assert_at_work(window)
    assert (window.headline.inner_text(), window.page.url) == (answer, address)
    expect(window.page.get_by_role("tab", selected=True)).to_have_text("Per class")

    assert re.fullmatch(rf"{site}/classification\?draft=[0-9a-f]{{16}}&tab=Per\+class", address)
    assert_only_a_message(visit(address), "ask them for a link")

    stored = database.read_bytes()
    (key,) = (c["value"] for c in window.page.context.cookies() if c["name"] == "foldline_key")
    for private in ("patients", *PATIENTS.columns, key):
        assert private.encode() not in stored
    assert UPLOAD["patients.csv"].splitlines()[1] not in stored
    assert bytes.fromhex(key) not in stored
    assert run_sql(database, "SELECT count(*) FROM foldline_links") == [(0,)]


def test_work_outlasts_a_cut_connection_a_change_of_replica_and_a_restart(visit, site, database):
    port, replica_port = servers.free_port(), servers.free_port()

    def reconnected(folds):
        expect(window.page.locator("[data-test-connection-state=CONNECTED]")).to_be_attached()
        window.settle()
        assert_at_work(window, folds)
        # Undo belongs to the session, so its absence shows that this is a new one.
        expect(window.page.get_by_role("button", name="Undo")).to_have_count(0)
        set_number(window, "Folds", folds + 1)
        assert_at_work(window, folds + 1)

    def disconnected():
        expect(window.page.locator("[data-test-connection-state=CONNECTED]")).to_have_count(0)

    with servers.proxy(port, site) as address:
        window = visit(f"{address}/classification?sample=wine")
        window.upload(UPLOAD)
        set_number(window, "Folds", 7)
        expect(window.page.get_by_role("button", name="Undo")).to_be_visible()
    disconnected()
    time.sleep(2)
    with servers.proxy(port, site):
        reconnected(7)
    with servers.proxy(port, f"http://127.0.0.1:{replica_port}"):
        for folds in (8, 9):
            disconnected()
            with servers.dashboard(f"sqlite:///{database}", port=replica_port):
                reconnected(folds)


def test_back_and_forward_retrace_every_step_and_stop_nowhere_else(visit, site):
    window, steps = visit(site), []

    def view():
        tabs = window.page.get_by_role("tab", selected=True).all_inner_texts()
        folds = [field.input_value() for field in number(window, "Folds").all()]
        return window.page.url, window.headline.inner_text(), tabs, folds

    def arrive_at(step):
        expect(window.page).to_have_url(step[0])
        expect(window.headline).to_have_text(step[1])
        window.settle()
        assert view() == step

    steps.append(view())
    for act in (
        lambda: window.click("Wine"),
        lambda: window.upload(UPLOAD),
        lambda: set_number(window, "Folds", 7),
        lambda: window.tab("Per class"),
        lambda: window.click("Regression", "link"),
        lambda: window.click("Data", "link"),
    ):
        act()
        steps.append(view())
    assert len({step[0] for step in steps}) == 7, steps
    for step in reversed(steps[:-1]):
        window.page.go_back()
        arrive_at(step)
    for step in steps[1:]:
        window.page.go_forward()
        arrive_at(step)


def test_a_change_followed_at_once_by_a_click_is_kept(visit, site):
    window = at_work(visit, site)
    for folds, tab in ((4, "Gamma"), (9, "Per class"), (6, "Model")):
        window.type("Folds", folds)
        window.tab(tab)
        expect(window.page).to_have_url(re.compile(f"tab={tab[:3]}"))
        assert_at_work(window, folds)
    window.reload()
    assert_at_work(window, 6)


def test_a_corrected_file_keeps_the_settings_and_replacing_data_can_be_undone(visit, site):
    window = at_work(visit, site)
    window.upload({"corrected.csv": csv(PATIENTS[:70])})
    expect(window.headline).to_contain_text("of 70")
    expect(number(window, "Folds")).to_have_value("7")
    window.click("Undo")
    assert_at_work(window)

    window.click("Data", "link")
    window.unfold("Paste other data")
    window.click("Wine")
    expect(window.headline).to_contain_text("of 178")
    window.click("Undo")
    assert_at_work(window)


def test_the_address_bar_of_a_sample_can_be_sent(visit, site):
    window = visit(f"{site}/regression")
    set_number(window, "Iterations", 51)
    assert query(window) == {"sample": "heights", "iterations": "51", "v": "2"}
    reader = visit(window.page.url)
    expect(number(reader, "Iterations")).to_have_value("51")
    expect(reader.headline).to_contain_text("y = 1.8999")

    window.click("Data", "link")
    window.click("Spectra")
    expect(window.headline).to_contain_text("of 60")
    reader.open(window.page.url)
    expect(reader.headline).to_have_text(window.headline.inner_text())


def test_a_link_opens_on_its_tab_and_once_deleted_shows_only_a_message(visit, site, database):
    maker = at_work(visit, site)
    maker.tab("Predict")
    link, secret = maker.create_link()
    reader = visit(link)
    assert_at_work(reader)
    expect(reader.page.get_by_role("tab", selected=True)).to_have_text("Predict")

    reader.upload({"mine.csv": csv(PATIENTS[:50])})
    reader.page.go_back()
    assert_at_work(reader)
    reader.page.go_forward()
    expect(reader.headline).to_contain_text("of 50")

    LinkStore(Database(f"sqlite:///{database}")).delete(secret)
    reader.open(link)
    assert_only_a_message(reader, "does not exist")
    reader.click("Start with other data")
    expect(reader.headline).to_have_text(WELCOME)


def test_the_latest_parameters_apply_to_data_that_has_none(visit, site):
    def parameters(iterations):
        return HEIGHTS[1].read_bytes().replace(b" 50", f" {iterations}".encode())

    window, rows = visit(f"{site}/regression"), b"1 3\n2 5\n3 7\n4 9\n5 11\n6 13\n"
    window.upload({"a.txt": parameters(11)})
    expect(number(window, "Iterations")).to_have_value("11")
    window.upload({"first.txt": rows, "b.txt": parameters(22)})
    expect(number(window, "Iterations")).to_have_value("22")
    window.upload({"plain.csv": b"u,v\n" + rows.replace(b" ", b",")})
    expect(main(window)).to_contain_text("plain.csv")
    expect(number(window, "Iterations")).to_have_value("22")


def test_the_last_upload_is_offered_until_it_is_forgotten(visit, site, database):
    others = owners(database)
    window = at_work(visit, site)
    address = window.page.url
    window.open(site)
    window.click("Continue with")
    assert_at_work(window)
    assert len(owners(database) - others) == 1

    window.click("Forget this data")
    expect(window.headline).to_have_text(WELCOME)
    expect(window.page.get_by_role("button", name=re.compile("Continue|Undo"))).to_have_count(0)
    assert owners(database) == others
    window.page.go_back()
    expect(window.page).to_have_url(address)
    assert_only_a_message(window, "upload it again")


def test_a_refusal_can_be_dismissed(visit, site):
    window = visit(f"{site}/classification?sample=wine")
    window.upload({"photo.png": b"\x89PNG\0\0"})
    refusal = window.page.get_by_test_id("stAlertContentError")
    expect(refusal).to_contain_text("photo.png")
    window.click("Dismiss")
    expect(refusal).to_have_count(0)
    expect(window.headline).to_contain_text("of 178")


def test_expired_data_leaves_the_database_with_no_traffic(visit, site, database):
    window = at_work(visit, site)
    address = window.page.url
    window.page.goto("about:blank")
    LinkStore(Database(f"sqlite:///{database}")).create(b"content", "someone")
    tables = ("foldline_drafts", "foldline_links")

    def occupied():
        return [table for table in tables if run_sql(database, f"SELECT 1 FROM {table}")]

    assert occupied() == list(tables)
    for table in tables:
        run_sql(database, f"UPDATE {table} SET expires = 1")
    for _ in range(300):
        if not occupied():
            break
        time.sleep(0.1)
    assert occupied() == []
    window.open(address)
    assert_only_a_message(window, "for a day")
