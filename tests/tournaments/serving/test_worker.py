"""`arena worker`, joining an arena whose own host lacks a language."""

import re
import signal

from tests.support.arena import Arena, Worker, migrated_database_url
from tests.support.languages import define_toy, toy
from tests.support.waiting import eventually

from .test_serve import is_gone

ITS_MATCHES = """
SELECT m.id FROM matches_match m
JOIN matches_seat s ON s.match_id = m.id JOIN submissions_version v ON v.id = s.version_id
WHERE v.language = 'toy' AND m.status = '{status}' AND m.deals = {deals}
"""


def test_a_worker_alone_gets_what_only_it_can_run_and_hands_it_back_when_stopped(
    tmp_path, monkeypatch, postgresql, redis, settings
):
    shared = {"DATABASE_URL": migrated_database_url(postgresql), "REDIS_URL": settings.REDIS_URL}
    for name in ("server", "worker"):
        (tmp_path / name).mkdir()
    define_toy(tmp_path, monkeypatch, version="false")
    server = Arena(tmp_path / "server", ladder_deals=1, ARENA_LOG_LEVEL="info", **shared)
    define_toy(tmp_path, monkeypatch)
    worker = Worker(tmp_path / "worker", **shared)
    (tmp_path / "main.toy").write_bytes(toy().files["main.toy"])

    with server:
        server.sql("UPDATE ladders_ladder SET status = 'paused'")
        with worker:
            reports = "SELECT name FROM jobs_host WHERE languages ? 'python'"
            eventually(lambda: len(server.sql(reports)) == 2)  # of one name
            token = server.create_player("author")
            assert server.submit(tmp_path / "main.toy", "toy", token)["status"] == "active"
            server.sql("UPDATE ladders_ladder SET status = 'open' WHERE slug = 'cheeky-monkey'")
            eventually(lambda: server.sql(ITS_MATCHES.format(status="done", deals=1)))

            [(match,)] = eventually(lambda: _a_long_one(server))
            processes = worker.processes()
            worker.process.send_signal(signal.SIGTERM)
            assert worker.process.wait(60) == 0

        row = f"SELECT status, attempts FROM matches_match WHERE id = {match}"
        assert server.sql(row) == [("waiting", 0)]
        assert len(server.sql(reports)) == 1
        assert not re.search(r"match \d+ returned", server.output)  # it got none that it cannot run
        eventually(lambda: all(map(is_gone, processes)))


def _a_long_one(server):
    """Only the toy's matches are made long, so that the server's own worker stays free."""
    waiting = ITS_MATCHES.format(status="waiting", deals=1)
    server.sql(
        f"UPDATE matches_match SET deals = 1000 WHERE status = 'waiting' AND id IN ({waiting})"
    )
    return server.sql(ITS_MATCHES.format(status="running", deals=1000))
