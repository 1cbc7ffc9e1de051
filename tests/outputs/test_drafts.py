import time
from contextlib import closing

import pytest

from core import InputError
from core.analysis.new_rows import NewRows
from core.analysis.request import Analysis
from core.reading.source import Source
from core.storage.database import DAY, Database
from core.storage.drafts import Drafts, remove_expired

ANN, BOB = b"a" * 32, b"b" * 32
WORK = Analysis(
    Source("patients.csv", b"dosage,response\n1,3\n2,5\n3,7.123456\n"),
    new_rows=(NewRows("regression", Source("newcomers.csv", b"dosage\n4\n")),),
).changed("regression", y="response", folds=3)


def rows(database):
    with database.transaction() as connection:
        return connection.exec_driver_sql("SELECT count(*) FROM foldline_drafts").scalar()


def test_a_draft_opens_only_under_the_key_that_saved_it(database):
    name = Drafts(database, ANN).save(WORK, "regression")
    Drafts(database, ANN).remember("links", ["secret"])
    assert Drafts(database, ANN).open(name) == WORK
    assert Drafts(database, ANN).note("links") == ["secret"]
    with pytest.raises(InputError, match="ask them for a link"):
        Drafts(database, BOB).open(name)
    assert Drafts(database, BOB).note("links") is None
    assert Drafts(database, BOB).save(WORK, "regression") != name


def test_the_database_holds_nothing_readable(tmp_path):
    file = tmp_path / "links.sqlite"
    with closing(Database(f"sqlite:///{file}")) as database:
        Drafts(database, ANN).save(WORK, "regression")
        Drafts(database, ANN).remember("links", ["my secret"])
        assert rows(database) == 4
    private = ("patients", "newcomers", "dosage", "response", "7.123456", "my secret", ANN.hex())
    assert [t for t in (*map(str.encode, private), ANN) if t in file.read_bytes()] == []


def test_drafts_share_their_files_and_expire_after_a_day(database, monkeypatch):
    drafts, now = Drafts(database, ANN), time.time()
    name = drafts.save(WORK, "regression")
    drafts.save(WORK.changed("regression", folds=2), "regression")
    monkeypatch.setattr(time, "time", lambda: now + DAY - 60)
    remove_expired(database)
    assert (drafts.open(name), rows(database)) == (WORK, 4)
    monkeypatch.setattr(time, "time", lambda: now + DAY + 60)
    with pytest.raises(InputError, match="does not hold"):
        drafts.open(name)
    remove_expired(database)
    assert rows(database) == 0


def test_forgetting_spares_one_note_and_other_browsers(database):
    ann, bob = Drafts(database, ANN), Drafts(database, BOB)
    hers, his = ann.save(WORK, "regression"), bob.save(WORK, "regression")
    ann.remember("links", 1)
    ann.remember("latest", 2)
    ann.forget(but="links")
    with pytest.raises(InputError, match="does not hold"):
        ann.open(hers)
    assert (ann.note("links"), ann.note("latest"), rows(database)) == (1, None, 4)
    assert bob.open(his) == WORK
    assert ann.open(ann.save(WORK, "regression")) == WORK


def test_a_full_store_refuses_an_upload_and_evicts_nothing(database, monkeypatch):
    monkeypatch.setenv("FOLDLINE_MAX_DRAFTS_MB", "1")
    large = Analysis(Source("large.csv", b"1,2\n" * 150_000))
    name = Drafts(database, ANN).save(large, "data")
    with pytest.raises(InputError, match="encrypted drafts"):
        Drafts(database, BOB).save(large, "data")
    assert Drafts(database, ANN).open(name) == large
