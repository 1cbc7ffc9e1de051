import os
import socket
import subprocess
import sys
import zipfile
from contextlib import closing
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from urllib.parse import urlsplit

import psutil
import pytest
from playwright.sync_api import expect

from core.storage.database import Database, digest, links, store
from tests import servers
from tests.data import ROOT, blob_frame, csv

FRAME = blob_frame(120, gap=0.6)
UNDER_A_PATH = {"STREAMLIT_SERVER_BASE_URL_PATH": "foldline"}

OFFLINE = """
import os, socket, sys

def refuse(event, arguments):
    if event.startswith(("socket.connect", "socket.send", "socket.getaddr", "socket.gethostby")):
        with open(os.environ["ATTEMPTS"], "a") as attempts:
            print(event, file=attempts)
        raise OSError("offline")

sys.addaudithook(refuse)
bind = socket.socket.bind
socket.socket.bind = lambda self, address: bind(self, ("127.0.0.1", address[1]))
"""
"""Records and refuses every way out, and listens on loopback whatever address is asked for."""


def shipped_site(port, first, second):
    site = (ROOT / "deploy" / "nginx.conf").read_text()
    site = site.replace("listen 80", f"listen 127.0.0.1:{port}")
    return site.replace(":8501", f":{first}").replace(":8502", f":{second}")


def fetch(port, path, method="GET", **headers):
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        connection.request(method, path, headers=headers)
        with connection.getresponse() as response:
            return response.status, response.read().decode(), response.getheader("set-cookie")


def test_a_link_made_on_one_replica_opens_on_another_behind_nginx(visit):
    with servers.postgresql() as database:
        with servers.dashboard(database, **UNDER_A_PATH) as first:
            port, second_port = servers.free_port(), servers.free_port()
            site = shipped_site(port, urlsplit(first).port, second_port)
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
            servers.dashboard(database, port=second_port, **UNDER_A_PATH),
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


def test_nginx_spreads_browsers_at_one_address_and_keeps_each_on_its_replica():
    port, *replicas = (servers.free_port() for _ in range(3))
    named = "".join(f"server {{ listen 127.0.0.1:{p}; return 200 {p}; }}" for p in replicas)
    requests = [("_stcore/stream", "GET"), ("_stcore/upload_file/a", "PUT"), ("media/b", "GET")]

    def replica_of(**headers):
        (answer,) = {fetch(port, f"/foldline/{path}", how, **headers)[:2] for path, how in requests}
        return int(answer[1])

    with servers.nginx(shipped_site(port, *replicas) + named, port):
        given = [SimpleCookie(fetch(port, "/foldline/")[2]) for _ in range(40)]
        cookies = [f"foldline_route={cookie['foldline_route'].value}" for cookie in given]
        assert {replica_of(cookie=cookie) for cookie in cookies} == set(replicas)
        assert fetch(port, "/foldline/", cookie=cookies[0])[2] is None
        assert len({replica_of() for _ in range(20)}) == 1  # a browser that refuses cookies


def test_nginx_logs_no_link_key_or_draft_name_while_the_replicas_are_down():
    port, *replicas = (servers.free_port() for _ in range(3))
    site = shipped_site(port, *replicas)

    def logged(site):
        with servers.nginx(site, port) as log:
            assert fetch(port, "/foldline/?link=c0ffee", referer="/?draft=decade")[0] == 502
            fetch(port, "/favicon.ico", referer="/?link=c0ffee")
            return {key for key in ("c0ffee", "decade") if key in log.read_text()}

    assert logged(site) == set()
    assert logged(site.replace("error_log /dev/null;", "")) == {"c0ffee", "decade"}


@pytest.mark.parametrize(
    ("trusted", "visitor"), [("127.0.0.2", "192.0.2.7"), ("127.0.0.1", "127.0.0.2")]
)
def test_a_forwarded_address_counts_only_from_a_trusted_gateway(visit, tmp_path, trusted, visitor):
    """As in Docker, nginx's requests arrive from another address, here 127.0.0.2."""
    url, port = f"sqlite:///{tmp_path / 'links.sqlite'}", servers.free_port()
    with servers.dashboard(url, FORWARDED_ALLOW_IPS=trusted, **UNDER_A_PATH) as replica:
        site = shipped_site(port, *[urlsplit(replica).port] * 2)
        site = site.replace("For $remote_addr;", "For 192.0.2.7; proxy_bind 127.0.0.2;")
        with servers.nginx(site, port):
            window = visit(f"http://127.0.0.1:{port}/foldline/classification")
            window.upload({"mine.csv": csv(FRAME)})
            window.create_link()
    with closing(Database(url)) as database, database.transaction() as connection:
        salt = connection.execute(store.select()).one().salt
        assert connection.execute(links.select()).one().visitor_hash == digest(salt + visitor)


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


def handshake(site, host, origin=None):
    address = urlsplit(site)
    request = (
        f"GET /_stcore/stream HTTP/1.1\r\nHost: {host}\r\nUpgrade: websocket\r\n"
        "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
        f"Origin: {origin or f'http://{host}'}\r\n"
        "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
    )
    with socket.create_connection((address.hostname, address.port)) as connection:
        connection.sendall(request.encode())
        return int(connection.recv(100).split()[1])


def listening_addresses(site):
    sockets = (s for child in psutil.Process().children() for s in child.net_connections())
    return {s.laddr.ip for s in sockets if s.laddr.port == urlsplit(site).port}


def assert_private(site):
    port = urlsplit(site).port
    assert listening_addresses(site) == {"127.0.0.1"}
    assert (handshake(site, f"localhost:{port}"), handshake(site, "other.example")) == (101, 403)


STREAMLIT_RUN = ["run", ROOT / "app.py", "--server.port={port}", "--server.headless=true"]


@pytest.mark.parametrize(
    ("module", "arguments"),
    [
        ("core.cli.commands", ["--host", "0.0.0.0", "--no-browser", "--port", "{port}"]),
        ("streamlit.web.cli", STREAMLIT_RUN),
        (
            "streamlit.web.cli",
            [*STREAMLIT_RUN, "--server.address=0.0.0.0", "--browser.serverAddress=localhost"],
        ),
    ],
    ids=["foldline for everyone", "streamlit run", "streamlit run for everyone"],
)
def test_the_server_makes_no_outside_request(tmp_path, module, arguments):
    (attempts := tmp_path / "attempts").touch()
    command = [sys.executable, "-c", f"{OFFLINE}from {module} import main; main()", *arguments]
    with servers.dashboard(f"sqlite:///{tmp_path / 'db'}", command, ATTEMPTS=str(attempts)) as site:
        assert listening_addresses(site) == {"127.0.0.1"}
        assert handshake(site, "localhost") == 101
        assert handshake(site, "localhost", origin="http://other.example") == 403
    assert attempts.read_text() == ""


def test_the_offline_stub_notices_a_request(tmp_path):
    request = f"socket.socket().connect(('127.0.0.1', {servers.free_port()}))"
    environment = os.environ | {"ATTEMPTS": str(tmp_path / "attempts")}
    subprocess.run([sys.executable, "-c", OFFLINE + request], env=environment, check=False)
    assert (tmp_path / "attempts").read_text() == "socket.connect\n"


def test_streamlit_run_is_private_by_default(visit):
    with servers.dashboard("", [sys.executable, "-m", "streamlit", *STREAMLIT_RUN]) as site:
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
