"""Whether the supervisor counts its services as ready."""

import signal

import pytest

from tournaments.serving import supervisor as supervision
from tournaments.serving.process_state import ask_for_renewal, say_ready, services_down
from tournaments.serving.supervisor import Routine, Supervisor


@pytest.fixture
def supervisor(monkeypatch):
    monkeypatch.setattr(supervision, "RESTART_SECONDS", 0)
    monkeypatch.setattr(signal, "signal", lambda *_: None)  # pytest keeps its own Ctrl-C
    with Supervisor() as running:
        yield running
    services_down.write("")


def test_a_service_is_not_ready_until_it_says_so(supervisor):
    supervisor.start(Routine("The sleeper", "sleeper", signal.pause))
    assert not supervisor.run_until(lambda: supervisor.is_ready, 0.3)
    assert services_down.read() == "The sleeper is not ready."


def test_a_crash_loop_counts_until_its_crashes_are_past(supervisor, tmp_path, monkeypatch):
    def run():
        say_ready()
        (tmp_path / "needed").read_text()
        signal.pause()

    supervisor.start(Routine("The reader", "reader", run))
    [reader] = supervisor.children
    assert supervisor.run_until(lambda: services_down.read() == "The reader keeps crashing.", 60)
    assert reader.last_crash.startswith("FileNotFoundError")

    (tmp_path / "needed").touch()
    assert not supervisor.run_until(lambda: supervisor.is_ready, 0.3)
    monkeypatch.setattr(supervision, "LOOP_SECONDS", 0)
    assert supervisor.run_until(lambda: supervisor.is_ready, 60)


def test_a_service_that_asks_for_renewal_is_replaced_and_stays_ready(supervisor, caplog):
    supervisor.start(Routine("The brief one", "brief", lambda: (say_ready(), ask_for_renewal())))
    assert supervisor.run_until(lambda: supervisor.is_ready, 60)
    processes = set()

    def has_been_renewed_often():
        assert supervisor.is_ready
        processes.add(supervisor.children[0].process.pid)
        return len(processes) > supervision.LOOP_CRASHES + 1

    assert supervisor.run_until(has_been_renewed_often, 60)
    assert caplog.messages == []
