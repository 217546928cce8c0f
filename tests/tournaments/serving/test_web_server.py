"""The web server against clients that are slow, silent or gone, on real sockets."""

import multiprocessing
import socket
import time
import zlib
from contextlib import ExitStack, contextmanager, suppress
from ipaddress import ip_network
from pathlib import Path

import httpx
import psutil
import pytest
from django.core.handlers.wsgi import WSGIHandler
from django.db import connections
from django.http import HttpResponse, JsonResponse, StreamingHttpResponse
from django.urls import path

from tests.support.waiting import eventually
from tournaments.serving.web.limits import WebLimits, largest_body_bytes
from tournaments.serving.web.server import WebServer

MB = 2**20
CROWD = 300
FORK = multiprocessing.get_context("fork")
pieces_made = FORK.Value("i", 0)
streams_open = FORK.Value("i", 0)


def echo(request):
    seen = {"address": request.META["REMOTE_ADDR"], "secure": request.is_secure()}
    return JsonResponse(seen | {"checksum": zlib.crc32(request.read()), "path": request.path})


def download(request, megabytes):
    def pieces():
        with streams_open.get_lock():
            streams_open.value += 1
        try:
            for number in range(megabytes * 16):
                pieces_made.value += 1
                yield bytes([number % 256]) * (MB // 16)
            if "broken" in request.GET:
                raise RuntimeError("The database has gone.")
        finally:
            with streams_open.get_lock():
                streams_open.value -= 1

    return StreamingHttpResponse(pieces())


urlpatterns = [
    path("page", lambda request: HttpResponse("a page")),
    path("large", lambda request: HttpResponse(b"x" * MB)),
    path("api/echo", echo),
    path("echo/<name>", lambda request, name: echo(request)),
    path("download/<int:megabytes>", download),
]


class Site:
    def __init__(self, process, address, sockets):
        self.process = psutil.Process(process.pid)
        self.address = address
        self._sockets = sockets
        url = "http://{}:{}".format(*address)
        self.client = sockets.enter_context(httpx.Client(base_url=url, timeout=60, trust_env=False))

    def connect(self, sending=b""):
        client = self._sockets.enter_context(socket.socket())
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        client.settimeout(60)
        client.connect(self.address)
        client.sendall(sending)
        return client

    def get(self, address):
        return self.connect(f"GET {address} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())

    def post(self, length, sending=b"", header=""):
        head = f"POST /api/echo HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n"
        return self.connect(f"{head}{header}\r\n".encode() + sending)

    def connections(self):
        inherited_too = self.process.net_connections()
        return [each for each in inherited_too if each.raddr and each.laddr == self.address]

    def spooled_bytes(self):
        total = 0
        for descriptor in Path(f"/proc/{self.process.pid}/fd").iterdir():
            with suppress(FileNotFoundError):
                total += (
                    descriptor.stat().st_size if "/spools/" in str(descriptor.readlink()) else 0
                )
        return total


@pytest.fixture
def serve(settings, tmp_path):
    settings.ROOT_URLCONF = __name__
    settings.MIDDLEWARE = [
        "tournaments.web.proxies.trust_own_proxies",
        "tournaments.pages.middleware.refuse_bad_requests",
    ]
    pieces_made.value = streams_open.value = 0
    (folder := tmp_path / "spools").mkdir()

    @contextmanager
    def running(limits):
        connections.close_all()
        with socket.create_server(("127.0.0.1", 0)) as listener:
            server = WebServer(WSGIHandler(), limits, folder)
            process = FORK.Process(target=server.run_on, args=[listener])
            process.start()
            address = listener.getsockname()
        try:
            with ExitStack() as sockets:
                site = Site(process, address, sockets)
                assert site.client.get("/page").text == "a page"
                yield site
        finally:
            process.kill()
            process.join()

    with ExitStack() as stack:
        yield lambda **limits: stack.enter_context(running(WebLimits(**limits)))


def read_to_end(client):
    return b"".join(iter(lambda: client.recv(MB), b""))


def test_pages_answer_beside_300_stalled_uploads_silent_connections_and_unread_downloads(serve):
    site = serve(silent_seconds=600, disk_bytes=64 * MB)
    before = site.process.memory_info().rss
    for _ in range(CROWD):
        site.post(MB, sending=b"x" * 100_000)
        site.connect()
        site.get("/download/64")
    assert [site.client.get("/page").text for _ in range(20)] == ["a page"] * 20
    assert len(site.client.get("/large").content) == MB
    assert site.client.post("/api/echo", content=b"bot").json()["checksum"] == zlib.crc32(b"bot")
    assert len(site.connections()) > 3 * CROWD
    assert site.process.memory_info().rss - before < 80 * MB
    assert site.spooled_bytes() < CROWD * 100_000 + 65 * MB


def test_silent_clients_are_dropped_whatever_they_were_doing(serve):
    site = serve(silent_seconds=1, keep_alive_seconds=2, read_ahead_bytes=MB)
    silent, half_a_head, upload = site.connect(), site.connect(b"GET /pa"), site.post(100, b"x")
    second_request = site.get("/page")
    site.get("/download/64")
    site.get("/large")
    second_request.recv(1)
    second_request.sendall(b"G")

    assert read_to_end(silent) == read_to_end(half_a_head) == b""
    assert read_to_end(second_request).count(b"a page") == 1
    answer = read_to_end(upload)
    assert answer.startswith(b"HTTP/1.1 408")
    assert b'{"detail": "The request stopped arriving.' in answer
    eventually(lambda: not site.connections() and not streams_open.value)
    assert pieces_made.value < 4 * 16
    assert site.spooled_bytes() == 0


def test_an_upload_that_only_trickles_is_dropped_in_the_end(serve):
    upload = serve(silent_seconds=600, body_seconds=0.2).post(MB, b"x")
    assert read_to_end(upload).startswith(b"HTTP/1.1 408")


def test_a_body_may_take_longer_than_a_head(serve):
    site = serve(silent_seconds=600, keep_alive_seconds=1)

    def slowly():
        yield b"slow "
        time.sleep(1.2)
        yield b"bot"

    answer = site.client.post("/api/echo", content=slowly())
    assert answer.json()["checksum"] == zlib.crc32(b"slow bot")


def test_past_the_most_connections_the_quietest_gives_way(serve):
    site = serve(connections=10, silent_seconds=600)
    first, *_ = [site.connect() for _ in range(20)]
    assert read_to_end(first) == b""
    assert site.get("/page").recv(12) == b"HTTP/1.1 200"


def test_the_largest_body_arrives_whole(serve):
    body = bytes(range(256)) * (largest_body_bytes() // 256)
    assert serve().client.post("/api/echo", content=body).json()["checksum"] == zlib.crc32(body)


def test_a_larger_body_is_refused_before_it_is_sent(serve):
    site = serve()
    for header in ("", "Expect: 100-continue\r\n"):
        assert site.post(largest_body_bytes() + 1, header=header).recv(12) == b"HTTP/1.1 413"


@pytest.mark.parametrize("body", [b"".join, iter], ids=["with a length", "in chunks"])
def test_a_client_that_sends_a_larger_body_anyway_can_read_the_refusal(serve, body):
    answer = serve().client.post("/api/echo", content=body([b"x" * MB] * 12))
    assert (answer.status_code, answer.json()["detail"]) == (413, "An upload may be 8 MB at most.")


def test_a_proxy_that_asks_to_close_can_finish_sending_a_larger_body(serve):
    proxy = serve().post(15 * MB, b"x" * 15 * MB, header="Connection: close\r\n")
    assert read_to_end(proxy).startswith(b"HTTP/1.1 413")


def test_uploads_that_fill_their_room_hold_up_only_other_large_ones(serve):
    site = serve(disk_bytes=MB)
    stalled = site.post(8 * MB, b"x" * (MB + 64 * 1024))
    eventually(lambda: site.spooled_bytes() > MB + 64 * 1024 - 1)
    refused = site.client.post("/api/echo", content=b"x" * MB)
    assert (refused.status_code, refused.headers["Retry-After"]) == (503, "60")
    assert site.client.post("/api/echo", content=b"small").is_success
    stalled.close()
    eventually(lambda: site.client.post("/api/echo", content=b"x" * MB).is_success)


def test_a_long_download_streams_whole_in_flat_memory(serve):
    site = serve(disk_bytes=4 * MB)
    before = site.process.memory_info().rss
    checksum = expected = most = 0
    with site.client.stream("GET", "/download/128") as response:
        pieces = response.iter_bytes(MB // 16)
        for number, piece in enumerate(pieces):
            checksum = zlib.crc32(piece, checksum)
            expected = zlib.crc32(bytes([number % 256]) * (MB // 16), expected)
            most = max(most, site.process.memory_info().rss)
            assert pieces_made.value < number + 64 * 16
    assert (number + 1, checksum) == (128 * 16, expected)
    assert most - before < 20 * MB


def test_slow_readers_do_not_hold_up_other_downloads(serve):
    site = serve(silent_seconds=600)
    for _ in range(3 * WebLimits.download_threads):
        site.get("/download/4").recv(1)
    assert len(site.client.get("/download/2").content) == 2 * MB


def test_a_download_that_breaks_does_not_pass_for_whole(serve):
    with pytest.raises(httpx.RemoteProtocolError, match="incomplete"):
        serve().client.get("/download/1?broken")


def test_nothing_more_is_made_for_a_client_that_has_left_or_wants_only_the_head(serve):
    site = serve(read_ahead_bytes=MB)
    assert site.client.head("/download/64").is_success
    assert pieces_made.value == 0
    reader = site.get("/download/64")
    eventually(lambda: streams_open.value)
    reader.close()
    eventually(lambda: not streams_open.value)
    assert pieces_made.value < 32 * 16


def test_only_a_known_proxy_is_believed_and_only_in_its_own_headers(serve, settings):
    forwarded = {"X-Forwarded-For": "192.0.2.7", "X-Forwarded-Proto": "https"}
    seen = serve().client.get("/echo/caf%C3%A9", headers=forwarded).json()
    assert (seen["address"], seen["secure"], seen["path"]) == ("127.0.0.1", False, "/echo/café")

    settings.PROXIES = [ip_network("127.0.0.1")]
    seen = serve().client.get("/api/echo", headers=forwarded | {"X_Forwarded_For": "192.0.2.8"})
    assert (seen.json()["address"], seen.json()["secure"]) == ("192.0.2.7", True)


def test_a_stop_lets_a_request_finish_and_does_not_wait_for_the_stalled(serve):
    site = serve(stop_seconds=2, silent_seconds=600)
    idle, upload = site.connect(), site.post(2, b"x", "Expect: 100-continue\r\n")
    site.post(2, b"x")
    site.get("/download/64").recv(1)
    assert upload.recv(100).startswith(b"HTTP/1.1 100")
    site.process.terminate()
    assert read_to_end(idle) == b""
    upload.sendall(b"x")
    assert read_to_end(upload).startswith(b"HTTP/1.1 200")
    eventually(lambda: site.process.status() == psutil.STATUS_ZOMBIE)


def test_a_process_that_has_grown_ends_once_its_last_client_has_left(serve):
    lean, grown = (serve(idle_seconds=0, idle_bytes=most) for most in (1000 * MB, 0))
    lean.client.close()
    time.sleep(0.3)
    assert grown.client.get("/page").is_success
    grown.client.close()
    eventually(lambda: grown.process.status() == psutil.STATUS_ZOMBIE)
    assert lean.get("/page").recv(12) == b"HTTP/1.1 200"
