import re
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
import sqlalchemy as sql

from core import InputError
from core.storage import database as database_module
from core.storage.database import DAY, Database
from core.storage.drafts import Drafts
from core.storage.links import LinkStore
from tests import servers

WRITER = """
import sys
from core.storage import database
from core.storage.links import LinkStore
database.PATIENCE_SECONDS = 600  # SQLite has no queue, so writers that never pause starve others
store = LinkStore(database.Database(sys.argv[1]))
for i in range(1000):
    print(store.create(bytes([i % 256]) * 300_000, f"{sys.argv[2]} {i}").id, i, flush=True)
"""


@pytest.fixture
def store(database):
    return LinkStore(database)


def test_a_link_opens_until_its_secret_deletes_it(store):
    link, other = store.create(b"one", "ann"), store.create(b"one", "ann")
    assert re.fullmatch("[0-9a-f]{32}", link.id)
    assert len({link.id, link.secret, other.id, other.secret}) == 4
    with pytest.raises(InputError, match="No link has that secret"):
        store.delete(link.id)
    assert store.open(link.id) == b"one"
    store.delete(link.secret)
    with pytest.raises(InputError, match="does not exist"):
        store.open(link.id)
    assert store.open(other.id) == b"one"


def test_the_database_holds_no_identifier_secret_address_or_deleted_data(tmp_path):
    file = tmp_path / "links.sqlite"
    with closing(Database(f"sqlite:///{file}")) as database:
        store = LinkStore(database)
        link = store.create(b"kept", "192.0.2.7")
        store.delete(store.create(b"private " * 5000, "192.0.2.7").secret)
    content = file.read_bytes()
    assert b"kept" in content
    assert not [t for t in (link.id, link.secret, "192.0.2.7", "private") if t.encode() in content]
    assert file.stat().st_mode & 0o077 == 0


def test_a_lifetime_applies_only_to_links_made_under_it(store, monkeypatch):
    lasting = store.create(b"old", "ann")
    monkeypatch.setenv("FOLDLINE_LINK_DAYS", "2")
    brief, now = store.create(b"new", "ann"), time.time()
    assert store.open(brief.id) == b"new"
    monkeypatch.setattr(time, "time", lambda: now + 2 * DAY + 1)
    with pytest.raises(InputError, match="expired"):
        store.open(brief.id)
    store.create(b"purges the expired", "ann")
    assert store.open(lasting.id) == b"old"


def test_expired_links_leave_without_waiting_for_a_new_one(store, database, monkeypatch):
    lasting = store.create(b"old", "ann")
    monkeypatch.setenv("FOLDLINE_LINK_DAYS", "1")
    brief, now = store.create(b"brief", "ann"), time.time()
    store.remove_expired()
    assert store.exists(brief.id)
    monkeypatch.setattr(time, "time", lambda: now + DAY + 1)
    assert (store.exists(lasting.id), store.exists(brief.id)) == (True, False)
    store.remove_expired()
    with database.transaction() as connection:
        assert connection.exec_driver_sql("SELECT size FROM foldline_links").all() == [(3,)]
        assert connection.exec_driver_sql("SELECT bytes_used FROM foldline_store").scalar() == 3


def test_one_visitor_cannot_make_too_many_links(store, monkeypatch):
    monkeypatch.setenv("FOLDLINE_MAX_LINKS_PER_DAY", "1")
    store.create(b"a", "ann")
    with pytest.raises(InputError, match="links a day"):
        store.create(b"b", "ann")
    assert store.open(store.create(b"c", "bob").id) == b"c"


def test_racing_replicas_fill_the_store_exactly_and_evict_nothing(url, store, monkeypatch):
    monkeypatch.setenv("FOLDLINE_MAX_STORE_MB", "5")

    def create(number):
        with closing(Database(url)) as replica:
            try:
                return LinkStore(replica).create(bytes(2**20), str(number))
            except InputError as error:
                assert "store is full" in str(error)

    with ThreadPoolExecutor(8) as pool:
        links = list(filter(None, pool.map(create, range(12))))
    assert [len(store.open(link.id)) for link in links] == [2**20] * 5
    store.delete(links[0].secret)
    assert create(12)


def test_writers_killed_mid_write_lose_no_link_that_was_handed_out(url, store):
    def write_until_killed(name):
        command = [sys.executable, "-c", WRITER, url, name]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as writer:
            lines = [writer.stdout.readline() for _ in range(10)]
            writer.kill()
            return lines + [line for line in writer.stdout if line.endswith("\n")]

    with ThreadPoolExecutor(3) as pool:
        handed_out = [line for lines in pool.map(write_until_killed, "abc") for line in lines]
    for link_id, number in map(str.split, handed_out):
        assert store.open(link_id) == bytes([int(number) % 256]) * 300_000
    assert store.open(store.create(b"after", "ann").id) == b"after"


def test_a_database_that_is_down_gives_a_message_without_its_password():
    store = LinkStore(Database(f"postgresql://user:hunter2@127.0.0.1:{servers.free_port()}/links"))
    with pytest.raises(InputError, match="cannot be reached") as refusal:
        store.open("0" * 32)
    assert "hunter2" not in str(refusal.value)


def test_a_link_too_large_to_be_returned_is_refused(store):
    with pytest.raises(InputError, match="over the 500 MB"):
        store.create(bytes(512 * 2**20), "ann")


def test_links_and_drafts_are_kept_up_to_the_largest_payload(store, database, monkeypatch):
    monkeypatch.setattr(database_module, "LARGEST_PAYLOAD_MB", 1)
    assert len(store.open(store.create(bytes(2**20), "ann").id)) == 2**20
    drafts, fits = Drafts(database, b"key"), "x" * (2**20 - len('""'))
    drafts.remember("topic", fits)
    with pytest.raises(InputError, match="over the 1 MB"):
        drafts.remember("topic", fits + "x")
    assert drafts.note("topic") == fits


def test_a_locked_database_is_waited_for_once_and_used_again_later(url, store, monkeypatch, caplog):
    monkeypatch.setattr(database_module, "PATIENCE_SECONDS", 1)
    link = store.create(b"one", "ann")
    lock = "BEGIN EXCLUSIVE" if url.startswith("sqlite") else "LOCK foldline_links"
    with closing(Database(url)) as other, other.transaction() as connection:
        connection.exec_driver_sql(lock)
        for _ in range(6):
            with pytest.raises(InputError, match="cannot be reached"):
                store.open(link.id)
    assert caplog.text.count("The database failed") == 1
    later = time.monotonic() + database_module.REST_SECONDS
    monkeypatch.setattr(time, "monotonic", lambda: later)
    assert store.open(link.id) == b"one"


def test_a_database_that_failed_at_once_is_tried_again_at_once(tmp_path):
    (obstacle := tmp_path / "folder").touch()
    store = LinkStore(Database(f"sqlite:///{obstacle / 'links.sqlite'}"))
    with pytest.raises(InputError, match="cannot be reached"):
        store.create(b"one", "ann")
    obstacle.unlink()
    assert store.open(store.create(b"one", "ann").id) == b"one"


def test_an_sqlite_file_that_is_deleted_and_then_restored_needs_no_restart(tmp_path):
    file = tmp_path / "data" / "links.sqlite"
    store = LinkStore(Database(f"sqlite:///{file}"))
    old = store.create(b"old", "ann")
    backup = file.rename(tmp_path / "backup")
    shutil.rmtree(file.parent)
    new = store.create(b"new", "ann")
    assert (store.exists(old.id), store.open(new.id)) == (False, b"new")
    assert file.stat().st_mode & 0o077 == 0
    backup.replace(file)
    assert (store.open(old.id), store.exists(new.id)) == (b"old", False)


def test_postgresql_that_is_dropped_and_then_restored_needs_no_restart(tmp_path):
    def run(name, *arguments):
        subprocess.run([servers.postgresql_program(name), *arguments], check=True)

    with servers.postgresql() as server:
        url, backup = str(sql.make_url(server).set(database="links")), tmp_path / "backup"
        run("createdb", "--maintenance-db", server, "links")
        with closing(Database(url)) as database:
            store = LinkStore(database)
            old = store.create(b"old", "ann")
            run("pg_dump", "--format=custom", "--file", backup, url)
            run("dropdb", "--maintenance-db", server, "--force", "links")
            run("createdb", "--maintenance-db", server, "links")
            new = store.create(b"new", "ann")
            assert (store.exists(old.id), store.open(new.id)) == (False, b"new")
            run("pg_restore", "--clean", "--if-exists", "--single-transaction", "-d", url, backup)
            assert (store.open(old.id), store.exists(new.id)) == (b"old", False)
