"""Passes whole requests from the event loop to Django's threads, and their answers back."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http import HTTPStatus
from pathlib import Path
from typing import Any

from django.db import connections
from django.http import HttpResponseBase
from uvicorn._types import ASGIReceiveCallable as Receive
from uvicorn._types import ASGISendCallable as Send
from uvicorn._types import HTTPResponseStartEvent, HTTPScope

from tournaments.serving.process_state import send_heartbeat
from tournaments.serving.web.limits import WebLimits
from tournaments.serving.web.request import ClientLeftError, Request
from tournaments.serving.web.spool import DiskQuota, Spool
from tournaments.web import api_errors

logger = logging.getLogger(__name__)

Application = Callable[[dict[str, Any], Callable[..., Any]], Any]  # Django's WSGIHandler
Answer = tuple[HTTPResponseStartEvent, HttpResponseBase | None]  # the head, and any download

SMALL_FILE_BYTES = 2**20  # styles, scripts and pictures, which must not wait behind downloads
TOO_SLOW = "The request stopped arriving. Check your connection, and send it again."
NO_SPACE = "The arena has no space for a transfer of this size just now. Try again in a minute."


class Gateway:
    """An ASGI application."""

    def __init__(self, application: Application, limits: WebLimits, folder: Path) -> None:
        self._application = application
        self._limits = limits
        # Each has its own quota, so that stalled uploads or downloads cannot hold up a page.
        self._body_disk = DiskQuota(folder, limits.disk_bytes)
        self._page_disk = DiskQuota(folder, limits.disk_bytes)
        self._download_disk = DiskQuota(folder, limits.disk_bytes)
        self._pages_under_way = 0
        self._pages = ThreadPoolExecutor(limits.page_threads, "page")
        self._downloads = ThreadPoolExecutor(limits.download_threads, "download")

    @property
    def has_free_thread(self) -> bool:
        return self._pages_under_way < self._limits.page_threads

    async def __call__(self, scope: HTTPScope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive, self._limits)
        with closing(Spool(self._page_disk)) as page:
            try:
                with closing(Spool(self._body_disk)) as body:
                    environ = await request.read_into(body)
                    head, stream = await self._run_view_on_a_thread(environ, page)
            except ClientLeftError:
                return
            except TimeoutError:
                closed = {"Connection": "close"}
                await _refuse(scope, send, HTTPStatus.REQUEST_TIMEOUT, TOO_SLOW, closed)
            except OSError as error:
                logger.warning("No space for a transfer: %s", error)
                later = {"Retry-After": "60"}
                await _refuse(scope, send, HTTPStatus.SERVICE_UNAVAILABLE, NO_SPACE, later)
                await request.discard_body()
            else:
                await send(head)
                await _send_all(page, send)
                await request.discard_body()
                if stream is not None:
                    with closing(Spool(self._download_disk)) as download:
                        await self._stream(stream, download, request, send)
        await send({"type": "http.response.body", "body": b"", "more_body": False})

    async def _run_view_on_a_thread(self, environ: dict[str, Any], answer: Spool) -> Answer:
        self._pages_under_way += 1
        try:
            return await asyncio.wrap_future(self._pages.submit(self._run_view, environ, answer))
        finally:
            self._pages_under_way -= 1
            send_heartbeat()  # busy threads are not hung while they finish pages

    def _run_view(self, environ: dict[str, Any], answer: Spool) -> Answer:
        """Runs the view. Its answer goes into the spool, unless it is a download to stream."""
        headers: list[tuple[str, str]] = []
        response = self._application(environ, lambda _, given: headers.extend(given))
        head = _head(response.status_code, headers)
        has_body = environ["REQUEST_METHOD"] != "HEAD"
        is_small = 0 <= int(response.get("Content-Length", -1)) <= SMALL_FILE_BYTES
        if has_body and response.streaming and not is_small:
            return head, response
        with closing(response):
            answer.write(b"".join(response) if has_body else b"")
        return head, None

    async def _stream(self, response: Any, answer: Spool, request: Request, send: Send) -> None:
        """Sends what a thread makes of the response, until that ends or the client has gone."""
        loop = asyncio.get_running_loop()
        changed = asyncio.Event()

        def make() -> None:
            try:
                pieces = iter(response)
                while not left.done() and (piece := next(pieces, None)) is not None:
                    answer.write_when_read(piece, self._limits.read_ahead_bytes)
                    loop.call_soon_threadsafe(changed.set)
            finally:
                response.close()
                connections.close_all()  # this thread's own

        left = asyncio.create_task(request.until_client_leaves())
        made = loop.run_in_executor(self._downloads, make)
        for end in (left, made):
            end.add_done_callback(lambda _: changed.set())
        try:
            while not (made.done() or left.done()):
                await changed.wait()
                changed.clear()
                await _send_all(answer, send)
            if made.done():
                await _send_all(answer, send)
                made.result()  # an error cuts the connection, so no client takes a part for all
        finally:
            left.cancel()


async def _send_all(spool: Spool, send: Send) -> None:
    while piece := spool.read():
        await send({"type": "http.response.body", "body": piece, "more_body": True})
        if spool.size:
            await asyncio.sleep(0)  # a quick reader must not keep the loop to itself


async def _refuse(
    scope: HTTPScope, send: Send, status: HTTPStatus, reason: str, headers: dict[str, str]
) -> None:
    kind, content = "text/plain", reason.encode()
    if scope["path"].startswith(api_errors.PREFIX):
        kind, content = api_errors.JSON, api_errors.error_response(status, reason).content
    headers = headers | {"Content-Type": kind, "Content-Length": str(len(content))}
    await send(_head(status, list(headers.items())))
    await send({"type": "http.response.body", "body": content, "more_body": True})


def _head(status: int, headers: list[tuple[str, str]]) -> HTTPResponseStartEvent:
    encoded = [(name.encode("latin-1"), text.strip().encode("latin-1")) for name, text in headers]
    return {"type": "http.response.start", "status": status, "headers": encoded}
