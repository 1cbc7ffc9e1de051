"""Links to stored analyses.

Only hashes of identifiers and secrets are stored. A link is handed out after its row is committed,
and is never changed or evicted.
"""

import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import sqlalchemy as sql

from core import limits
from core.findings import InputError
from core.storage.database import DAY, Database, check_payload, digest, links, store


@dataclass(frozen=True)
class Link:
    id: str
    secret: str
    """Deletes the link. Only its creator is ever given it."""


class LinkStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, payload: bytes, visitor: str) -> Link:
        check_payload(payload, "This link's data", "Send the analysis file instead.")
        link, now = Link(secrets.token_hex(16), secrets.token_hex(16)), int(time.time())
        lifetime = limits.LINK_DAYS.value * DAY
        with self._writing() as connection:
            self._remove(connection, links.c.expires <= now)
            salt, used = connection.execute(sql.select(store.c.salt, store.c.bytes_used)).one()
            visitor_hash = digest(salt + visitor)
            recent = (links.c.visitor_hash == visitor_hash) & (links.c.created > now - DAY)
            count = connection.execute(sql.select(sql.func.count()).where(recent)).scalar_one()
            instead = "Send the analysis file instead, or delete a link."
            limits.DAILY_LINKS.check(count + 1, "Another link", instead)
            total = used + len(payload)
            limits.STORE_SIZE.check(
                total / limits.MEGABYTE, "The store is full: this link", instead
            )
            connection.execute(store.update().values(bytes_used=total))
            connection.execute(
                links.insert().values(
                    id_hash=digest(link.id),
                    secret_hash=digest(link.secret),
                    visitor_hash=visitor_hash,
                    created=now,
                    expires=now + round(lifetime) if lifetime else None,
                    size=len(payload),
                    payload=payload,
                )
            )
        return link

    def open(self, link_id: str) -> bytes:
        with self._database.transaction() as connection:
            payload = connection.scalar(sql.select(links.c.payload).where(_alive(link_id)))
        if payload is None:
            raise InputError(
                "This link does not exist: it was deleted, has expired, or was not copied whole.",
                "Ask whoever sent it for a new one.",
            )
        return bytes(payload)

    def delete(self, secret: str) -> None:
        with self._writing() as connection:
            if not self._remove(connection, links.c.secret_hash == digest(secret.strip())):
                raise InputError("No link has that secret.", "It may be deleted already.")

    def exists(self, link_id: str) -> bool:
        with self._database.transaction() as connection:
            return connection.scalar(sql.select(links.c.size).where(_alive(link_id))) is not None

    def remove_expired(self) -> None:
        with self._writing() as connection:
            self._remove(connection, links.c.expires <= int(time.time()))

    @staticmethod
    def _remove(connection: sql.Connection, which: sql.ColumnElement[bool]) -> int:
        sizes = connection.scalars(links.delete().where(which).returning(links.c.size)).all()
        connection.execute(store.update().values(bytes_used=store.c.bytes_used - sum(sizes)))
        return len(sizes)

    @contextmanager
    def _writing(self) -> Iterator[sql.Connection]:
        """A transaction that holds the store's one row, so that writers check limits in turn."""
        with self._database.transaction() as connection:
            connection.execute(store.update().values(bytes_used=store.c.bytes_used))
            yield connection


def _alive(link_id: str) -> sql.ColumnElement[bool]:
    unexpired = links.c.expires.is_(None) | (links.c.expires > int(time.time()))
    return (links.c.id_hash == digest(link_id)) & unexpired
