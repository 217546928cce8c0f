"""Settings, as a real process meets them."""

import json
import sqlite3
from contextlib import closing

import pytest

from tests.support.arena import Arena

KEY = "0123456789abcdef" * 4
LOOK_AROUND = """
import json, logging
from django.conf import settings
from django.core.management import call_command
from django.test import Client
call_command("check", "--deploy", "--fail-level=WARNING", verbosity=0)
logging.getLogger("tournaments.any").info("Played", extra={"match": 7})
client = Client(headers={"Host": "127.0.0.1"})
proxied = client.get("/docs/api.md", headers={"X-Forwarded-Proto": "https"})
print(json.dumps({
    "key": settings.SECRET_KEY,
    "mail": [settings.EMAIL_HOST, settings.EMAIL_PORT, settings.EMAIL_USE_TLS],
    "direct": client.get("/docs/api.md").url,
    "proxied": [proxied.status_code, "Strict-Transport-Security" in proxied],
    "health": client.get("/healthz").text,
}))
"""


@pytest.mark.parametrize("command", [["serve"], ["worker"], ["doctor"], ["manage", "check"]])
def test_every_command_refuses_a_wrong_setting_in_one_line(tmp_path, command):
    result = Arena(tmp_path, DATABASE_URL="nonsense").command(*command)
    assert result.returncode == 2
    assert result.stderr.startswith("DATABASE_URL does not start with")
    assert result.stderr.count("\n") == 1


def test_public_settings_pass_the_deployment_checks(tmp_path):
    public = Arena(
        tmp_path,
        ARENA_PUBLIC_URL="https://arena.test",
        ARENA_SECRET_KEY=KEY,
        ARENA_MAIL_URL="smtp+tls://mail.test:587",
        ARENA_MAIL_FROM="arena@arena.test",
        ARENA_LOG_FORMAT="json",
        ARENA_LOG_LEVEL="info",
    )
    result = public.command("manage", "shell", "-v", "0", "-c", LOOK_AROUND)
    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout.splitlines()[-1]) == {
        "key": KEY,
        "mail": ["mail.test", 587, True],
        "direct": "https://arena.test/docs/api.md",
        "proxied": [200, True],
        "health": "redis down",
    }
    line = json.loads(result.stderr.splitlines()[0])
    assert (line["level"], line["message"], line["match"]) == ("INFO", "Played", 7)


def test_a_database_that_is_empty_older_or_newer_is_told_plainly(tmp_path):
    def change(sql):
        with closing(sqlite3.connect(arena.data / "arena.sqlite3")) as database, database:
            database.execute(sql)

    arena = Arena(tmp_path)
    assert arena.command("worker").stderr.startswith("There is no arena in")
    created = arena.command("manage", "create_player", "first")
    assert created.stdout.split()[-1].startswith("arena_")
    assert f"Using the data folder {arena.data}" in created.stderr
    change("DELETE FROM django_migrations WHERE app = 'sessions'")
    assert "start its `arena serve` first" in arena.command("worker").stderr
    change("INSERT INTO django_migrations VALUES (9999, 'jobs', '9999_next', '2000-01-01')")
    assert arena.command("serve", "--port", "0").stderr.startswith("A newer release has migrated")


def test_a_management_command_explains_a_database_that_does_not_answer(tmp_path):
    arena = Arena(tmp_path, DATABASE_URL=f"postgresql:///arena?host={tmp_path}")
    [line] = arena.command("manage", "migrate").stderr.splitlines()
    assert line.endswith("Check DATABASE_URL.")
