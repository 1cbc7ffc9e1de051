"""Links, in SQLite or PostgreSQL.

Only hashes of identifiers and secrets are stored. A link is handed out after its row is committed,
and is never changed or evicted.
"""

import hashlib
import logging
import os
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import sqlalchemy as sql
from platformdirs import user_data_path
from sqlalchemy.exc import IntegrityError, ProgrammingError, SQLAlchemyError
from sqlalchemy.schema import CreateIndex, CreateTable

from core import limits
from core.findings import InputError

DAY = 86_400

_schema = sql.MetaData()
_store = sql.Table(
    "foldline_store",
    _schema,
    sql.Column("version", sql.Integer, primary_key=True, autoincrement=False),
    sql.Column("salt", sql.String(64), nullable=False),
    sql.Column("bytes_used", sql.BigInteger, nullable=False),
)
_links = sql.Table(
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


@dataclass(frozen=True)
class Link:
    id: str
    secret: str
    """Deletes the link. Only its creator is ever given it."""


def configured_url() -> str:
    if url := os.environ.get("FOLDLINE_DATABASE_URL"):
        return url
    return f"sqlite:///{user_data_path('foldline', appauthor=False) / 'links.sqlite'}"


class LinkStore:
    def __init__(self, url: str) -> None:
        self._url = url
        self._engine: sql.Engine | None = None

    def create(self, payload: bytes, visitor: str) -> Link:
        link, now = Link(secrets.token_hex(16), secrets.token_hex(16)), int(time.time())
        lifetime = limits.LINK_DAYS.value * DAY
        with self._writing() as connection:
            self._remove(connection, _links.c.expires <= now)
            salt, used = connection.execute(sql.select(_store.c.salt, _store.c.bytes_used)).one()
            visitor_hash = _hash(salt + visitor)
            recent = (_links.c.visitor_hash == visitor_hash) & (_links.c.created > now - DAY)
            count = connection.execute(sql.select(sql.func.count()).where(recent)).scalar_one()
            instead = "Send the analysis file instead, or delete a link."
            limits.DAILY_LINKS.check(count + 1, "Another link", instead)
            total = used + len(payload)
            limits.STORE_SIZE.check(
                total / limits.MEGABYTE, "The store is full: this link", instead
            )
            connection.execute(_store.update().values(bytes_used=total))
            connection.execute(
                _links.insert().values(
                    id_hash=_hash(link.id),
                    secret_hash=_hash(link.secret),
                    visitor_hash=visitor_hash,
                    created=now,
                    expires=now + round(lifetime) if lifetime else None,
                    size=len(payload),
                    payload=payload,
                )
            )
        return link

    def open(self, link_id: str) -> bytes:
        wanted = _links.c.id_hash == _hash(link_id)
        alive = _links.c.expires.is_(None) | (_links.c.expires > int(time.time()))
        with self._transaction() as connection:
            payload = connection.scalar(sql.select(_links.c.payload).where(wanted & alive))
        if payload is None:
            raise InputError(
                "This link does not exist: it was deleted, has expired, or was not copied whole.",
                "Ask whoever sent it for a new one.",
            )
        return bytes(payload)

    def delete(self, secret: str) -> None:
        with self._writing() as connection:
            if not self._remove(connection, _links.c.secret_hash == _hash(secret.strip())):
                raise InputError("No link has that secret.", "It may be deleted already.")

    def close(self) -> None:
        if self._engine is not None:
            self._engine.dispose()

    @staticmethod
    def _remove(connection: sql.Connection, which: sql.ColumnElement[bool]) -> int:
        sizes = connection.scalars(_links.delete().where(which).returning(_links.c.size)).all()
        connection.execute(_store.update().values(bytes_used=_store.c.bytes_used - sum(sizes)))
        return len(sizes)

    @contextmanager
    def _writing(self) -> Iterator[sql.Connection]:
        """A transaction that holds the store's one row, so that writers check limits in turn."""
        with self._transaction() as connection:
            connection.execute(_store.update().values(bytes_used=_store.c.bytes_used))
            yield connection

    @contextmanager
    def _transaction(self) -> Iterator[sql.Connection]:
        try:
            self._engine = self._engine or _connect(self._url)
            with self._engine.begin() as connection:
                yield connection
        except (SQLAlchemyError, OSError, ImportError) as error:
            logging.getLogger(__name__).error("The link store failed: %s", error)
            raise InputError(
                "The link database cannot be reached, so stored links do not work just now.",
                "Try again later. Everything else works, including the analysis file.",
            ) from None


def _connect(text: str) -> sql.Engine:
    url = sql.make_url(text)
    if url.drivername in ("postgres", "postgresql"):
        url = url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite":
        file = Path(url.database or "")
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.touch(mode=0o600)
        engine = sql.create_engine(url, hide_parameters=True, connect_args={"timeout": 30})
        sql.event.listen(engine, "connect", lambda db, _: db.execute("PRAGMA secure_delete = ON"))
    else:
        patience = {"connect_timeout": 5}
        engine = sql.create_engine(
            url, hide_parameters=True, pool_pre_ping=True, connect_args=patience
        )
    # Replicas that start together race to set up. One that loses finds the work done next time.
    with suppress(IntegrityError, ProgrammingError):
        return _set_up(engine)
    return _set_up(engine)


def _set_up(engine: sql.Engine) -> sql.Engine:
    with engine.begin() as connection:
        if not sql.inspect(connection).has_table(_store.name):
            for table in (_links, _store):
                connection.execute(CreateTable(table, if_not_exists=True))
                for index in table.indexes:
                    connection.execute(CreateIndex(index, if_not_exists=True))
        if connection.scalar(sql.select(_store.c.version)) is None:
            row = {"version": 1, "salt": secrets.token_hex(16), "bytes_used": 0}
            connection.execute(_store.insert().values(row))
    return engine


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
