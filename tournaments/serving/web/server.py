"""uvicorn, with the time limits that it leaves to a proxy."""

import asyncio
import math
import resource
import socket
import time
from pathlib import Path

import psutil
import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol

from tournaments.serving.process_state import ask_for_replacement, send_heartbeat
from tournaments.serving.web.gateway import Application, Gateway
from tournaments.serving.web.limits import WebLimits

TCP_NOTSENT_LOWAT = 25  # Linux's number, for which conda's Python has no name


class Connection(H11Protocol):
    """Closes when a request's head is overdue, or when newer connections need its place."""

    limits: WebLimits
    _overdue: asyncio.TimerHandle

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.heard_at = self.loop.time()
        self._expect_a_request(self.limits.silent_seconds)
        if len(self.connections) > self.limits.connections:
            waiting = [each for each in self.connections if isinstance(each, Connection)]
            quietest = min(waiting, key=lambda each: (each.is_answering, each.heard_at))
            self.connections.discard(quietest)
            quietest.transport.abort()

    @property
    def is_answering(self) -> bool:
        return bool(self.cycle) and not (self.cycle.more_body or self.cycle.response_complete)

    def data_received(self, data: bytes) -> None:
        self.heard_at = self.loop.time()
        super().data_received(data)

    def on_response_complete(self) -> None:
        self._overdue.cancel()
        self._expect_a_request(self.limits.keep_alive_seconds)
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._overdue.cancel()
        super().connection_lost(exc)

    def shutdown(self) -> None:
        super().shutdown()
        self.loop.call_later(self.limits.stop_seconds, self.transport.abort)

    def _expect_a_request(self, seconds: float) -> None:
        """Closes the connection unless a request's head arrives in time.

        uvicorn's own timer starts only after a first answer, and any one byte stops it.
        """
        answered = self.cycle

        def close_unless_asked() -> None:
            if self.cycle is answered:
                self.transport.close()

        self._overdue = self.loop.call_later(seconds, close_unless_asked)


class WebServer(uvicorn.Server):
    """Serves the application. Bodies too large for memory go in `folder`, as unnamed files."""

    def __init__(self, application: Application, limits: WebLimits, folder: Path) -> None:
        self._limits = limits
        self._served, self._served_at = 0, math.inf
        self._gateway = Gateway(application, limits, folder)
        config = uvicorn.Config(
            self._gateway,
            http=type("Connection", (Connection,), {"limits": limits}),
            interface="asgi3",
            loop="asyncio",
            ws="none",
            lifespan="off",
            proxy_headers=False,  # tournaments/web/proxies.py decides whom to believe
            server_header=False,
            log_config=None,
            log_level="error",  # its warnings are of clients' mistakes
            access_log=False,
            h11_max_incomplete_event_size=limits.head_bytes,
            timeout_keep_alive=limits.keep_alive_seconds,
            timeout_graceful_shutdown=limits.stop_seconds + 2,
        )
        config.load()
        super().__init__(config)

    def run_on(self, listener: socket.socket) -> None:
        """Serves until SIGTERM, or until a new process should take over."""
        # Connections inherit these. With the first, the kernel drops a client that stops reading.
        silent_ms = int(self._limits.silent_seconds * 1000)
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, silent_ms)
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        # Otherwise the kernel would keep megabytes in memory for each of those.
        listener.setsockopt(socket.IPPROTO_TCP, TCP_NOTSENT_LOWAT, 128 * 1024)
        _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))  # usually 1,024 before
        self.run([listener])

    async def on_tick(self, counter: int) -> bool:
        """Sends a heartbeat, and says whether to stop. uvicorn calls it ten times a second."""
        if self._gateway.has_free_thread:
            send_heartbeat()
        if await super().on_tick(counter):
            return True
        state = self.server_state
        if state.connections or state.tasks or state.total_requests != self._served:
            self._served, self._served_at = state.total_requests, time.monotonic()
        elif time.monotonic() > self._served_at + self._limits.idle_seconds:
            self._served_at = math.inf
            if psutil.Process().memory_full_info().uss > self._limits.idle_bytes:
                ask_for_replacement()
                return True
        return False
