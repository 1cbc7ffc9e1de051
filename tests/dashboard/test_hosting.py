import os
import socket
import subprocess
import sys
import zipfile
from urllib.parse import urlsplit

import psutil
import pytest
from playwright.sync_api import expect

from tests import servers
from tests.data import ROOT, blob_frame, csv

FRAME = blob_frame(120, gap=0.6)


def test_a_link_made_on_one_replica_opens_on_another_behind_nginx(visit):
    under_a_path = {"STREAMLIT_SERVER_BASE_URL_PATH": "foldline"}
    with servers.postgresql() as database:
        with servers.dashboard(database, **under_a_path) as first:
            port, second_port = servers.free_port(), servers.free_port()
            site = (ROOT / "deploy" / "nginx.conf").read_text()
            site = site.replace("listen 80", f"listen 127.0.0.1:{port}")
            site = site.replace(":8501", f":{urlsplit(first).port}").replace(
                ":8502", f":{second_port}"
            )
            with servers.nginx(site, port):
                maker = visit(f"http://127.0.0.1:{port}/foldline/classification")
                maker.upload({"train.csv": csv(FRAME[:80])})
                maker.unfold("Test file and seed")
                maker.upload({"test.csv": csv(FRAME[80:])}, "Test file")
                maker.type("Folds", 4)
                maker.tab("Predict")
                maker.upload({"new.csv": csv(FRAME[:3])}, "New rows")
                answer, predictions = (
                    maker.headline.inner_text(),
                    maker.download("Predictions as CSV"),
                )
                link, secret = maker.create_link()
                expect(maker.page.get_by_role("dialog")).to_contain_text("Anyone with the link")
        assert "of 40 unseen" in answer
        assert link.startswith(f"http://127.0.0.1:{port}/foldline/classification?link=")

        # The replica that made the link is gone, and this one starts cold.
        with (
            servers.dashboard(database, port=second_port, **under_a_path),
            servers.nginx(site, port),
        ):
            guest = visit(link)
            expect(guest.headline).to_have_text(answer)
            guest.tab("Predict")
            assert guest.download("Predictions as CSV") == predictions
            guest.type("Folds", 9)
            guest.settle()
            expect(visit(link).page.get_by_role("spinbutton", name="Folds")).to_have_value("4")

            guest.click("Share")
            guest.tab("Delete a link")
            guest.type("Secret of the link to delete", secret)
            guest.click("Delete link")
            expect(guest.page.get_by_role("dialog")).to_contain_text("are deleted")
            expect(visit(link).page.get_by_test_id("stAlert")).to_contain_text("does not exist")


def test_the_app_works_while_the_database_is_down(visit):
    with servers.dashboard(f"postgresql://nobody@127.0.0.1:{servers.free_port()}/links") as site:
        window = visit(f"{site}/classification?link={'0' * 32}")
        expect(window.page.get_by_test_id("stAlert")).to_contain_text("cannot be reached")
        window.upload({"mine.csv": csv(FRAME)})
        expect(window.headline).to_contain_text("of 120")
        expect(window.page.get_by_test_id("stMain")).to_contain_text("would be lost on a reload")
        window.click("Share")
        window.click("Create link")
        expect(window.page.get_by_role("dialog")).to_contain_text("cannot be reached")
        window.reload()
        expect(window.page.get_by_test_id("stAlert")).to_contain_text("cannot be reached")
        expect(window.headline).to_have_count(0)


def handshake(site, host):
    address = urlsplit(site)
    request = (
        f"GET /_stcore/stream HTTP/1.1\r\nHost: {host}\r\nUpgrade: websocket\r\n"
        "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
        "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
    )
    with socket.create_connection((address.hostname, address.port)) as connection:
        connection.sendall(request.encode())
        return int(connection.recv(100).split()[1])


def assert_private(site):
    port = urlsplit(site).port
    sockets = (s for child in psutil.Process().children() for s in child.net_connections())
    assert {s.laddr.ip for s in sockets if s.laddr.port == port} == {"127.0.0.1"}
    assert (handshake(site, f"localhost:{port}"), handshake(site, "other.example")) == (101, 403)


def test_streamlit_run_is_private_by_default(visit):
    command = [sys.executable, "-m", "streamlit", "run", ROOT / "app.py"]
    with servers.dashboard(
        "", [*command, "--server.port={port}", "--server.headless=true"]
    ) as site:
        assert_private(site)
        expect(visit(f"{site}/regression").headline).to_contain_text("y = ")


def test_an_asgi_server_sends_no_usage_statistics(visit):
    command = [sys.executable, "-m", "uvicorn", "app:app", "--app-dir", ROOT, "--port", "{port}"]
    with servers.dashboard("", command) as site:
        window = visit(f"{site}/regression")
        assert window.hosts == {urlsplit(site).netloc}


@pytest.fixture
def installed(tmp_path):
    """A folder with the built wheel unpacked in it."""
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=ROOT,
        check=True,
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    return tmp_path / "site"


def test_the_wheel_runs_the_whole_dashboard_with_its_theme_and_samples(visit, installed):
    where = [sys.executable, "-c", "from core import paths; print(paths.APP)"]
    environment = os.environ | {"PYTHONPATH": str(installed)}
    assert str(installed) in subprocess.check_output(where, env=environment, cwd="/", text=True)
    with servers.dashboard("", PYTHONPATH=str(installed)) as site:
        assert_private(site)
        window = visit(f"{site}/classification?sample=wine")
        expect(window.headline).to_contain_text("of 178")
        share = window.page.get_by_role("button", name="Share")
        expect(share).to_have_css("background-color", "rgb(11, 106, 162)")
