"""What an operator and a monitor are told while services crash."""

from contextlib import suppress

import httpx
import psutil
import pytest

from tests.support.arena import Arena
from tests.support.waiting import eventually

# Python runs this as it starts. While the file `broken` exists, no worker can begin its work.
FAULT = """
import pathlib
from celery.worker.consumer import Tasks
from tournaments.serving import supervisor

supervisor.RESTART_SECONDS = 0.1
start = Tasks.start

def start_unless_broken(*arguments):
    if pathlib.Path(__file__).with_name("broken").exists():
        raise AttributeError("module 'os' has no attribute 'bananas'")
    return start(*arguments)

Tasks.start = start_unless_broken
"""
CAUSE = "AttributeError: module 'os' has no attribute 'bananas'"


@pytest.fixture
def fragile(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(FAULT)
    return Arena(tmp_path, PYTHONPATH=str(tmp_path))


def health(arena):
    return httpx.get(f"{arena.url}/healthz", timeout=60, trust_env=False)


def worker(arena, name):
    return next(
        each for each in psutil.Process(arena.process.pid).children() if each.name() == name
    )


def test_an_arena_whose_workers_crash_at_the_start_stops_with_the_cause(fragile, tmp_path):
    (tmp_path / "broken").touch()
    result = fragile.command("serve", "--port", "0")
    assert result.returncode == 2
    assert "is running" not in result.stdout
    assert result.stderr.strip().endswith(f"crashes as it starts. {CAUSE}.")


def test_healthz_fails_and_the_log_has_the_cause_while_workers_crash(fragile, tmp_path):
    with fragile as arena:
        arena.sql("UPDATE ladders_ladder SET status = 'paused'")
        assert health(arena).text == "ok"
        (tmp_path / "broken").touch()
        worker(arena, "arena-tables").kill()
        eventually(lambda: health(arena).text == "The worker for tables keeps crashing.")
        assert health(arena).status_code == 503
        assert f"The worker for tables keeps crashing. {CAUSE}" in arena.output
        assert httpx.get(arena.url, timeout=60, trust_env=False).is_success

        def kill_the_pool_until_it_shows():
            with suppress(psutil.NoSuchProcess):
                for process in worker(arena, "arena-chores").children():
                    process.kill()
            return "The worker for chores keeps crashing." in health(arena).text

        eventually(kill_the_pool_until_it_shows)
