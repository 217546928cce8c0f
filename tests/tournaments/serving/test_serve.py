"""`arena serve` as its operator meets it."""

import re
import stat

import httpx
import psutil
import pytest

from tests.support.arena import Arena
from tests.support.cast import STARTER
from tests.support.waiting import eventually

# Thinks for most of its time in every move, once it has played as many games as a check has in
# a leg. Its matches take a minute or so.
SLOW_AFTER_THE_CHECK = """
import json, sys, time
games = 0
for line in sys.stdin:
    message = json.loads(line)
    games += message["type"] == "start"
    if message["type"] == "start" and games > 5:
        time.sleep(0.4)
    if message["type"] == "turn":
        time.sleep(0.02 if games > 5 else 0)
        print(json.dumps({"action": message["legal"][0]}), flush=True)
"""
RUNNING_SLOW_MATCH = """
SELECT DISTINCT m.id FROM matches_match m
JOIN matches_seat s ON s.match_id = m.id
JOIN submissions_version v ON v.id = s.version_id
JOIN submissions_bot b ON b.id = v.bot_id
WHERE m.status = 'running' AND m.deals = 25 AND b.name = 'slow'
"""


def matches_played(arena):
    return sum(entry["matches"] for entry in arena.entries().values())


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_ctrl_c_stops_everything_and_a_second_start_keeps_the_data(tmp_path):
    deep = tmp_path / ("too-long-for-a-socket-" * 5)
    deep.mkdir()
    with Arena(deep, from_nothing=True) as arena:
        assert re.search(r"Sign in as admin with the password \w{16}", arena.output)
        played = eventually(lambda: matches_played(arena))
        key = (arena.data / "secret-key").read_text()
        processes = arena.processes()
        assert arena.stop() == 0
        eventually(lambda: all(map(is_gone, processes)))
        assert len(arena.output.splitlines()) == 3  # the password, the address and goodbye

        arena.start()
        assert matches_played(arena) >= played
        assert (arena.data / "secret-key").read_text() == key
        for private in ("secret-key", "arena.sqlite3"):
            assert stat.S_IMODE((arena.data / private).stat().st_mode) == 0o600

        second = arena.command("serve", "--port", "0")
        assert "Another arena is running" in second.stderr


def test_services_that_die_are_restarted_and_none_outlives_the_arena(tmp_path):
    with Arena(tmp_path) as arena:
        token = arena.create_player("author")
        processes = arena.processes()
        for service in psutil.Process(arena.process.pid).children():
            service.kill()
        assert arena.submit(STARTER, "survivor", token)["status"] == "active"

        processes += arena.processes()
        arena.process.kill()
        eventually(lambda: all(map(is_gone, processes)))


def test_a_check_does_not_wait_behind_a_long_match(tmp_path):
    (tmp_path / "slow.py").write_text(SLOW_AFTER_THE_CHECK)
    with Arena(tmp_path) as arena:
        token = arena.create_player("author")
        arena.sql("UPDATE ladders_ladder SET status = 'paused' WHERE slug != 'hungry-monkey'")
        arena.submit(tmp_path / "slow.py", "slow", token, game="hungry-monkey")
        arena.sql("UPDATE ladders_ladder SET deals = 25")
        [(match,)] = eventually(lambda: arena.sql(RUNNING_SLOW_MATCH))
        assert arena.submit(STARTER, "quick", token)["status"] == "active"
        assert arena.api(f"matches/{match}").json()["status"] == "running"


def test_match_workers_take_the_checks_that_their_own_workers_cannot(tmp_path):
    with Arena(tmp_path) as arena:
        token = arena.create_player("author")
        services = psutil.Process(arena.process.pid).children()
        [keeper] = [each for each in services if each.name() == "arena-checks"]
        keeper.suspend()  # it hands its pool their jobs
        try:
            assert arena.submit(STARTER, "helped", token)["status"] == "active"
        finally:
            keeper.resume()


def test_with_no_sandbox_workers_run_nothing_and_say_why(tmp_path):
    this_host = ["bwrap", "--die-with-parent", "--dev-bind", "/", "/"]
    without_bubblewrap = [*this_host, "--ro-bind", "/dev/null", "/usr/bin/bwrap"]
    with Arena(tmp_path, wrapper=without_bubblewrap) as arena:
        eventually(lambda: "no working sandbox" in httpx.get(arena.url, trust_env=False).text)
        assert re.search("This worker runs nothing.*bubblewrap", arena.output)
        assert arena.entries() == {}
        doctor = arena.command("doctor")
        assert doctor.returncode == 1
        assert re.search("Cure: .*bubblewrap", doctor.stdout)


@pytest.mark.parametrize(
    ("options", "environment", "cure"),
    [
        (["--host", "0.0.0.0"], {}, "set ARENA_PUBLIC_URL"),
        ([], {"REDIS_URL": "unix://{folder}/none.sock"}, "Check REDIS_URL"),
        ([], {"DATABASE_URL": "sqlite:///{folder}/no/such.db"}, "Check DATABASE_URL"),
    ],
)
def test_a_start_that_cannot_work_names_the_cure(tmp_path, options, environment, cure):
    arena = Arena(tmp_path, **{name: v.format(folder=tmp_path) for name, v in environment.items()})
    result = arena.command("serve", "--port", "0", *options)
    assert result.returncode == 2
    assert cure in result.stderr
