"""A throwaway arena of three hosts, two of which have a scheduler, on its own servers."""

import json
import os
import subprocess
from contextlib import ExitStack

import psutil
import psycopg

from tests.support.arena import Arena, Worker
from tests.support.postgresql import PostgreSQL
from tests.support.waiting import eventually
from tournaments.serving.startup import start_django


class Rig:
    def __init__(self, folder, hurry):
        self.folder = folder
        self.disk = folder / "disk"
        self.hurry = hurry
        self._workers_started = 0

    def __enter__(self):
        with ExitStack() as stack:
            small_log = ["-c", "max_wal_size=48MB", "-c", "min_wal_size=32MB"]
            self.postgresql = stack.enter_context(PostgreSQL(self.disk, small_log))
            self.start_redis()
            stack.callback(self.kill_redis)
            os.environ.update(
                ARENA_DATA=str(self.disk / "drill"),
                DATABASE_URL=self.postgresql.new_database_url(),
                REDIS_URL=f"unix://{self.folder}/redis.sock",
            )
            start_django()
            from tests.support.spaces import first_space
            from tournaments.spaces.current import within

            stack.enter_context(within(first_space()))
            self.servers = [self._start(Arena, "first")]
            self.sql("UPDATE ladders_ladder SET status = 'paused'")  # until all hosts are up
            self.servers.append(self._start(Arena, "second"))
            self.start_worker()
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._cleanup.close()

    def start_redis(self):
        options = ["--port", "0", "--unixsocket", "redis.sock", "--save", ""]
        self._redis = subprocess.Popen(
            ["redis-server", *options, "--logfile", "redis.log"], cwd=self.folder
        )
        eventually((self.folder / "redis.sock").exists)

    def kill_redis(self):
        self._redis.kill()
        self._redis.wait()
        (self.folder / "redis.sock").unlink()

    def start_worker(self):
        self._workers_started += 1
        self.worker = self._start(Worker, f"worker-{self._workers_started}")

    def stop_hosts(self):
        for host in [*self.servers, self.worker]:
            assert host.stop() == 0

    def sql(self, statement, *values):
        with psycopg.connect(os.environ["DATABASE_URL"]) as database:
            cursor = database.execute(statement, values)
            return cursor.fetchall() if cursor.description else []

    def attempts(self):
        """Each that any host has logged."""
        lines = (
            line for log in self.folder.glob("*/serve.log") for line in log.read_text().split("\n")
        )
        return [json.loads(line) for line in lines if line.startswith("{") and '"outcome"' in line]

    def named(self, name, host=None):
        """The processes that `ps -e` shows by this name, on one host or on all."""
        every = host.processes() if host else psutil.process_iter()
        return [each for each in every if _name_of(each) == name]

    def _start(self, kind, name):
        (self.folder / name).mkdir()
        host = kind(
            self.folder / name,
            ladder_deals=1,
            ARENA_DATA=str(self.disk / name),
            ARENA_LOG_FORMAT="json",
            ARENA_LOG_LEVEL="info",
            ARENA_TABLES="1",
            DATABASE_URL=os.environ["DATABASE_URL"],
        )
        host.start()
        return host


def _name_of(process):
    try:
        return process.name()
    except psutil.NoSuchProcess:
        return None
