"""The database of links and drafts, in SQLite or PostgreSQL."""

import hashlib
import logging
import os
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import sqlalchemy as sql
from platformdirs import user_data_path
from sqlalchemy.exc import IntegrityError, ProgrammingError, SQLAlchemyError
from sqlalchemy.schema import CreateIndex, CreateTable

from core.findings import InputError
from core.limits import MEGABYTE

DAY = 86_400
PATIENCE_SECONDS = 5
REST_SECONDS = 10
"""How long a database that used up our patience is left alone, so that a page waits only once."""
LARGEST_PAYLOAD_MB = 500
"""PostgreSQL stores more, but cannot return 512 MB: as hexadecimal, that is its limit of 1 GB."""

_schema = sql.MetaData()
store = sql.Table(
    "foldline_store",
    _schema,
    sql.Column("version", sql.Integer, primary_key=True, autoincrement=False),
    sql.Column("salt", sql.String(64), nullable=False),
    sql.Column("bytes_used", sql.BigInteger, nullable=False),
)
links = sql.Table(
    "foldline_links",
    _schema,
    sql.Column("id_hash", sql.String(64), primary_key=True),
    sql.Column("secret_hash", sql.String(64), nullable=False, unique=True),
    sql.Column("visitor_hash", sql.String(64), nullable=False, index=True),
    sql.Column("created", sql.BigInteger, nullable=False),
    sql.Column("expires", sql.BigInteger, index=True),
    sql.Column("size", sql.BigInteger, nullable=False),
    sql.Column("payload", sql.LargeBinary, nullable=False),
)
drafts = sql.Table(
    "foldline_drafts",
    _schema,
    sql.Column("owner_hash", sql.String(64), primary_key=True),
    sql.Column("name", sql.String(64), primary_key=True),
    sql.Column("expires", sql.BigInteger, nullable=False, index=True),
    sql.Column("size", sql.BigInteger, nullable=False),
    sql.Column("ciphertext", sql.LargeBinary, nullable=False),
)


class UnreachableError(InputError):
    """The database failed. What it holds may well be there when it is back."""

    def __init__(self) -> None:
        super().__init__(
            "The database cannot be reached, so stored links and drafts do not work just now.",
            "Try again later. Everything else works, including the analysis file.",
        )


def configured_url() -> str:
    if url := os.environ.get("FOLDLINE_DATABASE_URL"):
        return url
    return f"sqlite:///{user_data_path('foldline', appauthor=False) / 'links.sqlite'}"


class Database:
    def __init__(self, url: str) -> None:
        self._url = url
        self._engine: sql.Engine | None = None
        self._resting_until = 0.0

    @contextmanager
    def transaction(self) -> Iterator[sql.Connection]:
        if (start := time.monotonic()) < self._resting_until:
            raise UnreachableError
        try:
            engine = self._engine = self._engine or _connect(self._url)
            _set_up(engine)  # every time, for it may have been deleted or restored since the last
            with engine.begin() as connection:
                yield connection
        except (SQLAlchemyError, OSError, ImportError) as error:
            logging.getLogger(__name__).error("The database failed: %s", error)
            if time.monotonic() - start >= PATIENCE_SECONDS:
                self._resting_until = time.monotonic() + REST_SECONDS
            raise UnreachableError from None

    def close(self) -> None:
        engine, self._engine = self._engine, None
        if engine is not None:
            engine.dispose()


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def check_payload(payload: bytes, subject: str, remedy: str) -> None:
    if len(payload) > LARGEST_PAYLOAD_MB * MEGABYTE:
        raise InputError(
            f"{subject} is over the {LARGEST_PAYLOAD_MB} MB that the database holds in one piece.",
            remedy,
        )


def _connect(text: str) -> sql.Engine:
    url = sql.make_url(text)
    # A cached statement would keep its first parameters, which may be a whole upload.
    private = {"hide_parameters": True, "query_cache_size": 0}
    if url.drivername in ("postgres", "postgresql"):
        url = url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite":
        engine = sql.create_engine(
            url,
            poolclass=sql.NullPool,  # an open connection would keep to a file that was replaced
            connect_args={"timeout": PATIENCE_SECONDS},
            **private,
        )
        sql.event.listen(engine, "do_connect", lambda *_: _create_private(Path(url.database or "")))
        first = "PRAGMA secure_delete = ON"
    else:
        engine = sql.create_engine(
            url,
            pool_pre_ping=True,
            pool_timeout=PATIENCE_SECONDS,
            connect_args={"connect_timeout": PATIENCE_SECONDS},
            **private,
        )
        first = f"SET lock_timeout = '{PATIENCE_SECONDS}s'"
    sql.event.listen(engine, "connect", lambda db, _: (db.execute(first), db.commit()))
    return engine


def _create_private(file: Path) -> None:
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with suppress(FileExistsError):  # opening and closing it would drop other threads' locks
        file.touch(mode=0o600, exist_ok=False)


def _set_up(engine: sql.Engine) -> None:
    try:
        _create_missing(engine)
    except (IntegrityError, ProgrammingError):  # another replica won the race to do the same
        _create_missing(engine)


def _create_missing(engine: sql.Engine) -> None:
    with engine.begin() as connection:
        present = sql.inspect(connection).get_table_names()
        for table in (links, drafts, store):
            if table.name not in present:
                connection.execute(CreateTable(table, if_not_exists=True))
                for index in table.indexes:
                    connection.execute(CreateIndex(index, if_not_exists=True))
        if connection.scalar(sql.select(store.c.version)) is None:
            row = {"version": 1, "salt": secrets.token_hex(16), "bytes_used": 0}
            connection.execute(store.insert().values(row))
