"""What the server does around the pages: give out keys, admit uploads, and clear out old data."""

import asyncio
import re
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import lru_cache

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from core import limits, progress
from core.findings import InputError
from core.storage import drafts
from core.storage.database import DAY, Database, configured_url
from core.storage.links import LinkStore
from core.ui import internals, jobs, memory, tenancy

COOKIE = "foldline_key"
COOKIE_DAYS = 30
UPLOAD_COPIES = 2


def is_key(cookie: object) -> bool:
    return isinstance(cookie, str) and re.fullmatch("[0-9a-f]{64}", cookie) is not None


class BrowserKeys:
    """Sets the cookie that holds a browser's key. The server keeps no copy of it."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_key(message: Message) -> None:
            if message["type"] == "http.response.start":
                request, headers = HTTPConnection(scope), MutableHeaders(scope=message)
                key = request.cookies.get(COOKIE)
                # Another site's request comes without the cookie, and must not replace it.
                is_page = request.headers.get("sec-fetch-dest", "document") == "document"
                if (
                    is_page
                    and scope["method"] == "GET"
                    and "text/html" in request.headers.get("accept", "")
                ):
                    secure = "; Secure" * (request.url.scheme == "https")
                    headers.append(
                        "set-cookie",
                        f"{COOKIE}={key if is_key(key) else secrets.token_hex(32)}; Path=/; "
                        f"Max-Age={COOKIE_DAYS * DAY}; HttpOnly; SameSite=Lax{secure}",
                    )
                    headers["cache-control"] = "no-store"
            await send(message)

        await self._app(scope, receive, send_with_key)


class UploadGate:
    """Refuses an upload for which there is no room, before any of it is received."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "PUT":
            await self._app(scope, receive, send)
            return
        largest, holder = limits.FILE_SIZE.value * limits.MEGABYTE, object()
        size = min(float(HTTPConnection(scope).headers.get("content-length", largest)), largest)
        try:
            await asyncio.to_thread(_claim_upload, holder, size)
        except InputError as error:
            await PlainTextResponse(str(error), 413)(scope, receive, send)
        else:
            await self._app(scope, receive, send)
        finally:
            jobs.BUDGET.release(holder)


def _claim_upload(holder: object, size: float) -> None:
    with limits.deadline("rows or columns"):
        jobs.BUDGET.claim(holder, UPLOAD_COPIES * size, progress.check)


def database() -> Database:
    return _database_at(configured_url())


_database_at = lru_cache(maxsize=1)(Database)


@asynccontextmanager
async def housekeeping(_: object) -> AsyncIterator[None]:
    async def sweep_for_ever() -> None:
        while True:
            await asyncio.to_thread(_sweep)
            await asyncio.sleep(limits.SWEEP_SECONDS.value)
            internals.release_leftovers()
            await asyncio.to_thread(_free_memory)

    task = asyncio.create_task(sweep_for_ever())
    yield
    task.cancel()


def _sweep() -> None:
    with suppress(InputError):  # the database is down, which is logged
        LinkStore(database()).remove_expired()
        drafts.remove_expired(database())


def _free_memory() -> None:
    tenancy.rest_the_idle()
    memory.give_back()
