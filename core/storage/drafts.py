"""A visitor's work, kept for a day and encrypted under a key that only their browser has.

A draft is an analysis's manifest. Its files are stored once, however many drafts use them. Both are
named by a keyed hash of their content, so a name says nothing and always means the same thing.
"""

import hmac
import json
import secrets
import time
from contextlib import suppress
from typing import Any

import sqlalchemy as sql
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from sqlalchemy.dialects import postgresql, sqlite

from core import limits
from core.analysis.request import Analysis, Task
from core.findings import InputError
from core.reading.source import Source
from core.storage import manifest
from core.storage.database import DAY, Database, check_payload, drafts

NONCE_BYTES = 12
_NOTE = "note "


class Drafts:
    """One browser's."""

    def __init__(self, database: Database, browser_key: bytes) -> None:
        self._database = database
        owner, cipher, self._naming = (
            hmac.digest(browser_key, purpose, "sha256")
            for purpose in (b"owner", b"cipher", b"name")
        )
        self._owner, self._cipher = owner.hex(), AESGCM(cipher)
        self._file_names: dict[Source, str] = {}

    def save(self, analysis: Analysis, task: Task) -> str:
        """The draft's name."""
        files = manifest.files_of(analysis)
        known = self._file_names
        self._file_names = {f: known.get(f) or self._name_of(f.data) for f in files.values()}
        for file, name in self._file_names.items():
            if not self._has(name):
                self._put(name, file.data)
        content = {
            "files": {role: self._file_names[file] for role, file in files.items()},
            "manifest": manifest.written(
                analysis, task, None, analysis.plans_in_force, {}
            ).decode(),
        }
        draft = json.dumps(content).encode()
        self._put(name := self._name_of(draft), draft)
        return name

    def open(self, name: str) -> Analysis:
        draft = json.loads(self._needed(name))
        parsed = manifest.parse(draft["manifest"].encode(), "This draft")
        files = {
            role: Source(title, self._needed(draft["files"][role]))
            for role, title in parsed.files.items()
        }
        return manifest.analysis_of(parsed, files)

    def note(self, topic: str) -> Any:
        """What was last remembered about the topic, or None."""
        return json.loads(self._get(_NOTE + topic) or b"null")

    def remember(self, topic: str, value: object) -> None:
        self._put(_NOTE + topic, json.dumps(value).encode())

    def let_go(self) -> None:
        """Hold no file in memory."""
        self._file_names = {}

    def forget(self, *, but: str) -> None:
        """Delete everything except the note on one topic."""
        self.let_go()
        with self._database.transaction() as connection:
            mine = drafts.c.owner_hash == self._owner
            connection.execute(drafts.delete().where(mine & (drafts.c.name != _NOTE + but)))

    def _name_of(self, content: bytes) -> str:
        return hmac.digest(self._naming, content, "sha256")[:8].hex()

    def _where(self, name: str) -> sql.ColumnElement[bool]:
        alive = drafts.c.expires > int(time.time())
        return (drafts.c.owner_hash == self._owner) & (drafts.c.name == name) & alive

    def _has(self, name: str) -> bool:
        with self._database.transaction() as connection:
            return connection.scalar(sql.select(drafts.c.size).where(self._where(name))) is not None

    def _get(self, name: str) -> bytes | None:
        with self._database.transaction() as connection:
            sealed = connection.scalar(sql.select(drafts.c.ciphertext).where(self._where(name)))
        with suppress(InvalidTag):
            if sealed is not None:
                nonce, ciphertext = sealed[:NONCE_BYTES], memoryview(sealed)[NONCE_BYTES:]
                return self._cipher.decrypt(nonce, ciphertext, name.encode())
        return None

    def _needed(self, name: str) -> bytes:
        if not name.isalnum() or (content := self._get(name)) is None:
            raise InputError(
                "This address is of an upload that this browser does not hold. Uploads open only "
                "in the browser that made them, for a day or until they are forgotten.",
                "If someone sent it, ask them for a link from Share. "
                "If it is yours, upload it again.",
            )
        return content

    def _put(self, name: str, content: bytes) -> None:
        check_payload(content, "This upload", "Download the analysis file to keep your work.")
        nonce = secrets.token_bytes(NONCE_BYTES)
        sealed = nonce + self._cipher.encrypt(nonce, content, name.encode())
        row = {"expires": int(time.time()) + DAY, "size": len(sealed), "ciphertext": sealed}
        with self._database.transaction() as connection:
            if len(sealed) > limits.MEGABYTE / 10:
                used = connection.scalar(sql.select(sql.func.sum(drafts.c.size))) or 0
                total = (int(used) + len(sealed)) / limits.MEGABYTE
                limits.DRAFTS_SIZE.check(total, "Keeping this upload", "Try again later.")
            dialect = sqlite if connection.dialect.name == "sqlite" else postgresql
            insert = dialect.insert(drafts).values(owner_hash=self._owner, name=name, **row)
            newer = {column: insert.excluded[column] for column in row}
            connection.execute(
                insert.on_conflict_do_update(index_elements=drafts.primary_key, set_=newer)
            )


def remove_expired(database: Database) -> None:
    with database.transaction() as connection:
        connection.execute(drafts.delete().where(drafts.c.expires <= int(time.time())))
