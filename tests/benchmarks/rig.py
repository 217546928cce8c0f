"""A throwaway arena with its default settings, on the database that TEST_DATABASE names."""

import os
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.support.arena import ARENA, Arena
from tests.support.postgresql import PostgreSQL
from tests.support.waiting import eventually

ENROL = """
from tournaments.players.models import Player, Token
for number in range({count}):
    print(Token.objects.issue(Player.objects.create_user(f"player{{number}}"), "benchmark"))
"""
SIGN_IN = """
from django.test import Client
from tournaments.players.models import Player
for name in {names!r}:
    (browser := Client()).force_login(Player.objects.get_or_create(username=name)[0])
    print(browser.session.session_key)
"""


class Rig(Arena):
    """Unlike a test's arena, it plays matches of full length, one on each core by default."""

    def start(self, *options):
        with self._output.open("w") as output:
            command = [ARENA, "serve", "--port", "0", *options]
            self.process = subprocess.Popen(
                command, env=self.environment, stdout=output, stderr=output
            )
        self._wait_for("is running at")
        self.url = self.output.partition("is running at ")[2].split()[0].rstrip("/")

    def enrol(self, count):
        """The API tokens of player0, player1 and so on."""
        return _last_words(self, ENROL.format(count=count), count)

    def wait_for_house_cup(self):
        eventually(lambda: self.sql("SELECT 1 FROM brackets_tournament WHERE status = 'finished'"))


def sign_in(arena, names):
    """The key of a session for each of these players, who need not exist yet."""
    return _last_words(arena, SIGN_IN.format(names=names), len(names))


def _last_words(arena, script, count):
    made = arena.command("manage", "shell", "-c", script)
    assert made.returncode == 0, made.stderr
    return made.stdout.split()[-count:]


@contextmanager
def new_rig(*options):
    """A developer's own arena and Redis are never touched."""
    with ExitStack() as stack:
        url = ""
        if os.environ.get("TEST_DATABASE") == "postgresql":
            durable = ["-c", "fsync=on"]
            url = stack.enter_context(PostgreSQL(options=durable)).new_database_url()
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        inherited = [name for name in os.environ if name.startswith("ARENA_")]
        cleared = dict.fromkeys({*inherited, "REDIS_URL"} - {"ARENA_DATA"}, "")
        rig = Rig(folder, DATABASE_URL=url, **cleared)
        rig.start(*options)
        stack.callback(rig.stop)
        rig.wait_for_house_cup()
        yield rig
