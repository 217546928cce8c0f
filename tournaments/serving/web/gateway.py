"""Passes whole requests from the event loop to Django's threads, and their answers back."""

import asyncio
import logging
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http import HTTPStatus
from pathlib import Path
from typing import IO, Any
from urllib.parse import unquote_to_bytes

from django.db import connections
from django.http import HttpResponseBase
from uvicorn._types import ASGIReceiveCallable as Receive
from uvicorn._types import ASGISendCallable as Send
from uvicorn._types import HTTPResponseStartEvent, HTTPScope

from tournaments import api_errors
from tournaments.serving.web.limits import LARGEST_BODY_BYTES, Limits
from tournaments.serving.web.spool import Disk, Spool

logger = logging.getLogger(__name__)

Application = Callable[[dict[str, Any], Callable[..., Any]], Any]  # Django's WSGIHandler

SMALL_FILE_BYTES = 2**20  # styles, scripts and pictures, which must not wait behind downloads
TOO_SLOW = "The request stopped arriving. Check your connection, and send it again."
NO_ROOM = "The arena has no room for a transfer of this size just now. Try again in a minute."


class ClientLeftError(Exception):
    """Its connection closed before its request was whole."""


class Gateway:
    """An ASGI application."""

    def __init__(self, application: Application, limits: Limits, folder: Path) -> None:
        self._application = application
        self._limits = limits
        # Each has room of its own, so that stalled uploads or downloads cannot hold up a page.
        self._body_disk = Disk(folder, limits.disk_bytes)
        self._page_disk = Disk(folder, limits.disk_bytes)
        self._download_disk = Disk(folder, limits.disk_bytes)
        self._pages = ThreadPoolExecutor(limits.page_threads, "page")
        self._downloads = ThreadPoolExecutor(limits.download_threads, "download")

    async def __call__(self, scope: HTTPScope, receive: Receive, send: Send) -> None:
        with closing(Spool(self._page_disk)) as answer:
            try:
                with closing(Spool(self._body_disk)) as body:
                    length = await self._gather(scope, receive, body)
                    environ = _environ(scope, body.as_file(), length)
                    drawn = self._pages.submit(self._draw, environ, answer)
                    head, stream = await asyncio.wrap_future(drawn)
            except ClientLeftError:
                pass
            except TimeoutError:
                await _refuse(scope, send, HTTPStatus.REQUEST_TIMEOUT, TOO_SLOW)
            except OSError as error:
                logger.warning("No room for a transfer: %s", error)
                await _refuse(scope, send, HTTPStatus.SERVICE_UNAVAILABLE, NO_ROOM)
            else:
                await send(head)
                if stream is None:
                    await _send_all(answer, send)
                else:
                    with closing(Spool(self._download_disk)) as download:
                        await self._stream(stream, download, receive, send)
                await send({"type": "http.response.body", "body": b"", "more_body": False})

    async def _gather(self, scope: HTTPScope, receive: Receive, body: Spool) -> int:
        """Reads the body, and gives its length. Django refuses one that is too long, unread."""
        length = int(dict(scope["headers"]).get(b"content-length", 0))
        async with asyncio.timeout(self._limits.body_seconds):
            while length <= LARGEST_BODY_BYTES:
                async with asyncio.timeout(self._limits.silent_seconds):
                    message = await receive()
                if message["type"] != "http.request":
                    raise ClientLeftError
                body.write(message.pop("body"))  # type: ignore[misc]  # or it would stay in memory
                length = body.size
                if not message["more_body"]:
                    break
        return length

    def _draw(
        self, environ: dict[str, Any], answer: Spool
    ) -> tuple[HTTPResponseStartEvent, HttpResponseBase | None]:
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

    async def _stream(self, response: Any, answer: Spool, receive: Receive, send: Send) -> None:
        """Sends what a thread makes of the response, until that ends or the client has gone."""
        loop = asyncio.get_running_loop()
        news = asyncio.Event()

        def make() -> None:
            try:
                pieces = iter(response)
                while not left.done() and (piece := next(pieces, None)) is not None:
                    answer.write_when_read(piece, self._limits.read_ahead_bytes)
                    loop.call_soon_threadsafe(news.set)
            finally:
                response.close()
                connections.close_all()  # this thread's own

        left = asyncio.create_task(_until_disconnected(receive))
        made = loop.run_in_executor(self._downloads, make)
        for end in (left, made):
            end.add_done_callback(lambda _: news.set())
        try:
            while not (made.done() or left.done()):
                await news.wait()
                news.clear()
                await _send_all(answer, send)
            if made.done():
                await _send_all(answer, send)
                made.result()  # an error cuts the connection, so no client takes a part for all
        finally:
            left.cancel()


async def _until_disconnected(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


async def _send_all(spool: Spool, send: Send) -> None:
    while piece := spool.read():
        await send({"type": "http.response.body", "body": piece, "more_body": True})
        if spool.size:
            await asyncio.sleep(0)  # a quick reader must not keep the loop to itself


async def _refuse(scope: HTTPScope, send: Send, status: HTTPStatus, reason: str) -> None:
    kind, content = "text/plain", reason.encode()
    if scope["path"].startswith(api_errors.PREFIX):
        kind, content = api_errors.JSON, api_errors.error_response(status, reason).content
    headers = [("Content-Type", kind), ("Content-Length", str(len(content)))]
    # The rest of a body that is still coming is read and dropped, or a browser would miss this.
    is_silent = status == HTTPStatus.REQUEST_TIMEOUT
    headers.append(("Connection", "close") if is_silent else ("Retry-After", "60"))
    await send(_head(status, headers))
    await send({"type": "http.response.body", "body": content, "more_body": False})


def _head(status: int, headers: list[tuple[str, str]]) -> HTTPResponseStartEvent:
    encoded = [(name.encode("latin-1"), text.strip().encode("latin-1")) for name, text in headers]
    return {"type": "http.response.start", "status": status, "headers": encoded}


def _environ(scope: HTTPScope, body: IO[bytes], length: int) -> dict[str, Any]:
    """The request as WSGI (PEP 3333) words it."""
    fields: dict[str, str] = {}
    for name, value in scope["headers"]:
        if b"_" not in name:  # or X_Forwarded_For could pass for a proxy's X-Forwarded-For
            key = f"HTTP_{name.decode('latin-1').upper().replace('-', '_')}"
            earlier = f"{fields[key]}{'; ' if name == b'cookie' else ','}" if key in fields else ""
            fields[key] = earlier + value.decode("latin-1")
    fields.pop("HTTP_CONTENT_LENGTH", None)
    host, port = scope["server"] or ("localhost", 0)
    return {
        "CONTENT_TYPE": fields.pop("HTTP_CONTENT_TYPE", ""),
        "CONTENT_LENGTH": str(length),
        **fields,
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": "",
        "PATH_INFO": unquote_to_bytes(scope["raw_path"]).decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "REMOTE_ADDR": scope["client"][0] if scope["client"] else "",
        "SERVER_NAME": host,
        "SERVER_PORT": str(port),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "wsgi.version": (1, 0),
        "wsgi.url_scheme": "http",
        "wsgi.input": body,
        "wsgi.errors": sys.stderr,
        "wsgi.multithread": True,
        "wsgi.multiprocess": True,
        "wsgi.run_once": False,
    }
