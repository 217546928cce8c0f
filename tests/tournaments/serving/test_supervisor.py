"""When the supervisor counts its services as ready, and when it replaces them."""

import os
import signal
import socket
import threading
from contextlib import closing

import pytest
from django.http import HttpResponse

from tournaments.serving import supervisor as supervision
from tournaments.serving.process_state import ask_for_replacement, report_ready, services_down
from tournaments.serving.supervisor import ForkedService, Supervisor
from tournaments.serving.web.limits import WebLimits
from tournaments.serving.web.server import WebServer


@pytest.fixture
def supervisor(monkeypatch):
    monkeypatch.setattr(supervision, "RESTART_SECONDS", 0)
    monkeypatch.setattr(signal, "signal", lambda *_: None)  # pytest keeps its own Ctrl-C
    with Supervisor() as running:
        yield running
    services_down.write("")


def test_a_service_is_not_ready_until_it_says_so(supervisor):
    supervisor.start(ForkedService("The sleeper", "sleeper", signal.pause))
    assert not supervisor.run_until(lambda: supervisor.is_ready, 0.3)
    assert services_down.read() == "The sleeper is not ready."


def test_a_crash_loop_counts_until_its_crashes_are_past(supervisor, tmp_path, monkeypatch):
    def run():
        report_ready()
        (tmp_path / "needed").read_text()
        signal.pause()

    supervisor.start(ForkedService("The reader", "reader", run))
    [reader] = supervisor.children
    assert supervisor.run_until(lambda: services_down.read() == "The reader keeps crashing.", 60)
    assert reader.last_crash.startswith("FileNotFoundError")

    (tmp_path / "needed").touch()
    assert not supervisor.run_until(lambda: supervisor.is_ready, 0.3)
    monkeypatch.setattr(supervision, "LOOP_SECONDS", 0)
    assert supervisor.run_until(lambda: supervisor.is_ready, 60)


def test_a_service_that_asks_for_replacement_is_replaced_and_stays_ready(supervisor, caplog):
    supervisor.start(
        ForkedService("The brief one", "brief", lambda: (report_ready(), ask_for_replacement()))
    )
    assert supervisor.run_until(lambda: supervisor.is_ready, 60)
    processes = set()

    def has_been_replaced_often():
        assert supervisor.is_ready
        processes.add(supervisor.children[0].process.pid)
        return len(processes) > supervision.LOOP_CRASHES + 1

    assert supervisor.run_until(has_been_replaced_often, 60)
    assert caplog.messages == []


@pytest.mark.parametrize("path", ["/stop-the-process", "/block-the-thread"])
def test_a_hung_web_process_is_replaced_and_an_idle_one_is_not(
    supervisor, tmp_path, monkeypatch, caplog, path
):
    def application(environ, start_response):
        if environ["PATH_INFO"] == "/stop-the-process":
            os.kill(os.getpid(), signal.SIGSTOP)
        if environ["PATH_INFO"] == "/block-the-thread":
            threading.Event().wait(120)
        return HttpResponse()

    def serve():
        WebServer(application, WebLimits(page_threads=1), tmp_path).run_on(listener)

    def ask(path):
        client = socket.create_connection(listener.getsockname(), timeout=60)
        client.sendall(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        return closing(client)

    def answers():
        with ask("/") as client:
            return client.recv(12) == b"HTTP/1.1 200"

    monkeypatch.setattr(supervision, "HUNG_SECONDS", 2)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        supervisor.start(ForkedService("The web server", "web", serve))
        [web] = supervisor.children
        assert answers()
        assert not supervisor.run_until(lambda: web.last_crash, 2.3)
        with ask(path):
            assert supervisor.run_until(lambda: web.last_crash, 60)
        assert "The web server has hung" in caplog.text
        assert answers()
