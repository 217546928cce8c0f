"""The client behind a proxy, and with a certificate of the system's. All is on loopback."""

import io
import os
import socket
import ssl
import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler
from socketserver import BaseRequestHandler, StreamRequestHandler, TCPServer

import certifi
import pytest
import typer

from tests.support.certificates import self_signed
from tournaments.cli.client import Client


class Site(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response_only(200)
        self.send_header("Content-Length", "100" if "short" in self.path else "2")
        self.end_headers()
        self.wfile.write(b"[]")


class Socks5(StreamRequestHandler):
    """It notes where the client wants to go, and then answers as the site itself."""

    def handle(self):
        self.rfile.read(3)
        self.wfile.write(b"\5\0")
        request = self.rfile.read(10)
        self.server.asked = f"{socket.inet_ntoa(request[4:8])}:{int.from_bytes(request[8:])}"
        self.wfile.write(b"\5\0\0\1" + bytes(6))
        Site(self.request, self.client_address, self.server)


class NoProxy(BaseRequestHandler):
    def handle(self):
        self.request.recv(100)
        self.request.sendall(b"What?\n")


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name.startswith("SSL_CERT_"):
            monkeypatch.delenv(name)


@pytest.fixture
def serve():
    with ExitStack() as cleanup:

        def start(handler, tls=None):
            server = cleanup.enter_context(TCPServer(("127.0.0.1", 0), handler))
            if tls:
                server.socket = tls.wrap_socket(server.socket, server_side=True)
            threading.Thread(target=server.serve_forever, args=[0.01]).start()
            cleanup.callback(server.shutdown)
            server.address = f"127.0.0.1:{server.server_address[1]}"
            return server

        yield start


@pytest.fixture
def refusal(capsys):
    def of(url):
        with pytest.raises(typer.Exit):
            Client(url, "").get("ladders")
        return capsys.readouterr().err

    return of


@pytest.mark.parametrize("scheme", ["socks5", "socks5h", "socks"])
def test_a_socks_proxy_is_used(serve, monkeypatch, scheme):
    site, proxy = serve(Site), serve(Socks5)
    monkeypatch.setenv("ALL_PROXY", f"{scheme}://{proxy.address}")
    assert Client(f"http://{site.address}", "").get("ladders") == []
    assert proxy.asked == site.address


def test_a_proxy_that_fails_is_named_without_its_password(serve, monkeypatch, refusal):
    url, proxy = f"http://{serve(Site).address}", serve(NoProxy).address
    monkeypatch.setenv("ALL_PROXY", f"socks5://me:hunter2@{proxy}")
    assert f"through the proxy at socks5://{proxy}" in refusal(url)
    monkeypatch.setenv("ALL_PROXY", f"socks4://me:hunter2@{proxy}")
    assert "ALL_PROXY cannot be used" in (words := refusal(url))
    assert "hunter2" not in words
    monkeypatch.setenv("NO_PROXY", "fd00::/8,127.0.0.1")
    assert Client(url, "").get("ladders") == []


def test_a_certificate_is_accepted_once_the_system_has_it(serve, monkeypatch, refusal, tmp_path):
    certificate, key = self_signed(tmp_path)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    url = f"https://{serve(Site, tls).address}"
    assert "does not accept its certificate" in refusal(url)

    # OpenSSL's own places are fixed, so the system's store is stood in for where it is read.
    def read_the_store(context):
        context.load_verify_locations(certificate)

    monkeypatch.setenv("SSL_CERT_FILE", certifi.where())  # so that there is a store to read
    monkeypatch.setattr(ssl.SSLContext, "set_default_verify_paths", read_the_store)
    assert Client(url, "").get("ladders") == []


def test_a_download_is_whole_or_says_that_it_broke_off(serve, capsys):
    client = Client(f"http://{serve(Site).address}", "")
    client.download("whole", file := io.BytesIO())
    assert file.getvalue() == b"[]"
    with pytest.raises(typer.Exit):
        client.download("short", io.BytesIO())
    assert "broke off" in capsys.readouterr().err
