"""The database of links and drafts, in SQLite or PostgreSQL."""

import hashlib
import logging
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import sqlalchemy as sql
from platformdirs import user_data_path
from sqlalchemy.exc import IntegrityError, ProgrammingError, SQLAlchemyError
from sqlalchemy.schema import CreateIndex, CreateTable

from core.findings import InputError

DAY = 86_400
PATIENCE_SECONDS = 5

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


def configured_url() -> str:
    if url := os.environ.get("FOLDLINE_DATABASE_URL"):
        return url
    return f"sqlite:///{user_data_path('foldline', appauthor=False) / 'links.sqlite'}"


class Database:
    def __init__(self, url: str) -> None:
        self._url = url
        self._engine: sql.Engine | None = None

    @contextmanager
    def transaction(self) -> Iterator[sql.Connection]:
        try:
            self._engine = self._engine or _connect(self._url)
            with self._engine.begin() as connection:
                yield connection
        except (SQLAlchemyError, OSError, ImportError) as error:
            logging.getLogger(__name__).error("The database failed: %s", error)
            self.close()  # so that one which is restored from a backup is set up afresh
            raise UnreachableError(
                "The database cannot be reached, so stored links and drafts do not work just now.",
                "Try again later. Everything else works, including the analysis file.",
            ) from None

    def close(self) -> None:
        engine, self._engine = self._engine, None
        if engine is not None:
            engine.dispose()


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def _connect(text: str) -> sql.Engine:
    url = sql.make_url(text)
    # A cached statement would keep its first parameters, which may be a whole upload.
    private = {"hide_parameters": True, "query_cache_size": 0}
    if url.drivername in ("postgres", "postgresql"):
        url = url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite":
        file = Path(url.database or "")
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.touch(mode=0o600)
        engine = sql.create_engine(
            url,
            poolclass=sql.NullPool,  # an open connection would keep to a file that was replaced
            connect_args={"timeout": PATIENCE_SECONDS},
            **private,
        )
        first = "PRAGMA secure_delete = ON"
    else:
        patience = {"connect_timeout": PATIENCE_SECONDS}
        engine = sql.create_engine(url, pool_pre_ping=True, connect_args=patience, **private)
        first = f"SET lock_timeout = '{PATIENCE_SECONDS}s'"
    sql.event.listen(engine, "connect", lambda db, _: (db.execute(first), db.commit()))
    # Replicas that start together race to set up. One that loses finds the work done next time.
    with suppress(IntegrityError, ProgrammingError):
        return _set_up(engine)
    return _set_up(engine)


def _set_up(engine: sql.Engine) -> sql.Engine:
    with engine.begin() as connection:
        for table in (links, drafts, store):
            if not sql.inspect(connection).has_table(table.name):
                connection.execute(CreateTable(table, if_not_exists=True))
                for index in table.indexes:
                    connection.execute(CreateIndex(index, if_not_exists=True))
        if connection.scalar(sql.select(store.c.version)) is None:
            row = {"version": 1, "salt": secrets.token_hex(16), "bytes_used": 0}
            connection.execute(store.insert().values(row))
    return engine
