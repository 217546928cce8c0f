"""Receiving one request on the event loop, at its client's pace."""

import asyncio
import sys
from contextlib import suppress
from typing import IO, Any
from urllib.parse import unquote_to_bytes

from uvicorn._types import ASGIReceiveCallable, HTTPScope

from tournaments.serving.web.limits import WebLimits, largest_body_bytes
from tournaments.serving.web.spool import Spool


class ClientLeftError(Exception):
    """Its connection has closed."""


class Request:
    def __init__(self, scope: HTTPScope, receive: ASGIReceiveCallable, limits: WebLimits) -> None:
        self._scope = scope
        self._receive = receive
        self._limits = limits
        self._is_whole = False

    async def read_into(self, body: Spool) -> dict[str, Any]:
        """Reads the body into the spool, and gives the WSGI environment.

        It stops as soon as the body is known to be too long. Django refuses that by its length.
        """
        length = int(dict(self._scope["headers"]).get(b"content-length", 0))
        async with asyncio.timeout(self._limits.body_seconds):
            while length <= largest_body_bytes() and not self._is_whole:
                async with asyncio.timeout(self._limits.silent_seconds):
                    body.write(await self._next_piece())
                length = body.size
        return _environ(self._scope, body.as_file(), length)

    async def discard_body(self) -> None:
        """Reads what is left of a refused body.

        To close on a browser or proxy that is still sending would show it no refusal, only a reset.
        """
        with suppress(TimeoutError, ClientLeftError):
            async with asyncio.timeout(self._limits.silent_seconds):
                while not self._is_whole:
                    await self._next_piece()

    async def until_client_leaves(self) -> None:
        with suppress(ClientLeftError):
            while True:
                await self._next_piece()

    async def _next_piece(self) -> bytes:
        message = await self._receive()
        if message["type"] != "http.request":
            raise ClientLeftError
        self._is_whole = not message["more_body"]
        return message["body"]


def _environ(scope: HTTPScope, body: IO[bytes], length: int) -> dict[str, Any]:
    """The request as a WSGI environment (PEP 3333)."""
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
