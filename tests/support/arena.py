"""A whole arena, run by `arena serve` as an operator would."""

import json
import os
import re
import shlex
import signal
import sqlite3
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import closing, suppress
from functools import cache
from pathlib import Path

import httpx
import psutil
import psycopg
from filelock import FileLock

from tests.support.waiting import eventually

ARENA = str(Path(sys.executable).with_name("arena"))


def _migrated_once(name, save, database_url=lambda: ""):
    """What `save` gives of a newly migrated arena. All of pytest's processes share it."""
    with tempfile.TemporaryDirectory() as folder:
        made = Path(os.environ.get("TEST_RUN_FOLDER", folder), name)
        with FileLock(made.with_suffix(".lock")):
            if not made.exists():
                arena = Arena(Path(folder), DATABASE_URL=database_url())
                arena.command("manage", "migrate").check_returncode()
                made.write_bytes(save(arena))
        return made.read_bytes()


@cache
def migrated_database():
    """The bytes of an SQLite file with every table, which take seconds to make."""

    def save(arena):
        arena.sql("PRAGMA wal_checkpoint(TRUNCATE)")
        return arena.database.read_bytes()

    return _migrated_once("migrated.sqlite3", save)


def migrated_database_url(postgresql, name=None):
    """The address of a new PostgreSQL database with every table."""

    def save(arena):
        return postgresql.dump(arena.environment["DATABASE_URL"])

    url = postgresql.new_database_url(name)
    postgresql.load(url, _migrated_once("postgresql.sql", save, postgresql.new_database_url))
    return url


class Arena:
    """Its first ladders play matches of `ladder_deals`, so that no test waits behind a long one.

    On SQLite it starts with its tables made, unless it is to start `from_nothing`.
    """

    def __init__(self, folder, wrapper=(), ladder_deals=2, from_nothing=False, **environment):
        self._ladder_deals, self._from_nothing = ladder_deals, from_nothing
        self._arena = [*shlex.split(os.environ.get("TEST_ARENA_WRAPPER", "")), *wrapper, ARENA]
        self.data = folder / "data"
        self.database = self.data / "arena.sqlite3"
        self.environment = {**os.environ, "ARENA_DATA": str(self.data), "DATABASE_URL": ""}
        self.environment |= environment
        self._output = folder / "serve.log"
        self.process = None
        self.url = ""

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        print(self.output)  # pytest shows it when a test has failed

    def start(self):
        if not (self._from_nothing or self.environment["DATABASE_URL"] or self.database.exists()):
            self.data.mkdir(parents=True, exist_ok=True)
            self.database.write_bytes(migrated_database())
        with self._output.open("w") as output:
            self.process = subprocess.Popen(
                [*self._arena, "serve", "--port", "0", "--matches", "1"],
                env=self.environment,
                stdout=output,
                stderr=output,
            )
        self._wait_for("Sign in as|is running at")
        if "Sign in as" in self.output:  # a first start, whose house bots are yet to be checked
            self.sql(f"UPDATE ladders_ladder SET deals = {self._ladder_deals}")
        self._wait_for("is running at")
        self.url = re.search(r"is running at (\S+)/", self.output)[1]

    def _wait_for(self, words):
        eventually(lambda: re.search(words, self.output) or self.process.poll() is not None)
        assert self.process.poll() is None, self.output

    def sql(self, statement):
        """The rows, if it gives any. This is far quicker than `arena manage shell`."""
        if url := self.environment["DATABASE_URL"]:
            database = psycopg.connect(url)
        else:
            database = sqlite3.connect(self.database, timeout=60)
        with closing(database), database:
            cursor = database.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        return self.process.wait(60)

    @property
    def output(self):
        return self._output.read_text()

    def processes(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def names(self):
        """How many of its processes have each name."""
        names = Counter()
        for process in self.processes():
            with suppress(psutil.NoSuchProcess):
                names[process.name()] += 1
        return names

    def megabytes(self):
        """Memory by the name of the process. A page that several share is divided among them."""
        sizes = Counter()
        for process in [psutil.Process(self.process.pid), *self.processes()]:
            with suppress(psutil.NoSuchProcess):
                sizes[process.name()] += process.memory_full_info().pss / 1e6
        return sizes

    def command(self, *arguments, token=""):
        environment = {**self.environment, "ARENA_URL": self.url, "ARENA_TOKEN": token}
        return subprocess.run(
            [*self._arena, *map(str, arguments)], env=environment, capture_output=True, text=True
        )

    def create_player(self, name, *options):
        """The new player's API token."""
        return self.command("manage", "create_player", name, *options).stdout.split()[-1]

    def api(self, path, token="", method="GET", **body):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        url = f"{self.url}/api/v1/{path}"
        return httpx.request(method, url, headers=headers, timeout=60, trust_env=False, **body)

    def submit(self, path, name, token, game="cheeky-monkey"):
        options = ["--game", game, "--name", name, "--wait", "--json"]
        return json.loads(self.command("submit", path, *options, token=token).stdout)

    def entries(self, ladder="cheeky-monkey"):
        return {entry["bot"]: entry for entry in self.api(f"ladders/{ladder}").json()["entries"]}


class Worker(Arena):
    """`arena worker`, which is given DATABASE_URL and REDIS_URL."""

    def start(self):
        with self._output.open("w") as output:
            self.process = subprocess.Popen(
                [*self._arena, "worker", "--matches", "1"],
                env=self.environment,
                stdout=output,
                stderr=output,
            )
        self._wait_for("Workers are starting")
