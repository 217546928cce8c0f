"""A throwaway PostgreSQL server, on a socket in a temporary folder."""

import os
import pwd
import shutil
import signal
import subprocess
import tempfile
import uuid
from pathlib import Path

import psycopg

from tests.support.waiting import eventually

ROLE = "arena"


class PostgreSQL:
    def __init__(self, parent="/tmp", options=()):
        self._parent = parent
        self._options = options

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="arena-postgresql-", dir=self._parent))
        self._as_user = {"cwd": self.folder}
        if os.geteuid() == 0:  # it refuses to run as root
            nobody = pwd.getpwnam("nobody")
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)
            self._as_user |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        options = ["--no-sync", "--auth=trust", "--encoding=UTF8", "--locale=C", "-U", ROLE]
        subprocess.run(
            [_program("initdb"), *options, "data"],
            check=True,
            stdout=subprocess.DEVNULL,
            **self._as_user,
        )
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        options = ["-D", "data", "-k", self.folder, "-h", "", "-p", "5432", "-F", *self._options]
        self._server = subprocess.Popen(
            ["setpriv", "--pdeathsig", "QUIT", _program("postgres"), *options],
            stderr=subprocess.DEVNULL,
            **self._as_user,
        )
        eventually(self._answers)

    def stop(self):
        self._server.send_signal(signal.SIGINT)
        self._server.wait()

    def crash(self):
        """It ends with no checkpoint, and must recover when it next starts."""
        self._server.send_signal(signal.SIGQUIT)
        self._server.wait()

    def revive(self):
        """Wait until it answers, and start it again if it gives up, as on a full disk it may."""
        eventually(lambda: self._answers() or self._server.poll() is not None)
        if self._server.poll() is not None:
            self.start()

    def new_database_url(self, name=None):
        name = name or f"arena_{uuid.uuid4().hex}"
        with self._connect() as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"postgresql://{ROLE}@/{name}?host={self.folder}&port=5432"

    def dump(self, url):
        return subprocess.check_output([_program("pg_dump"), url])

    def load(self, url, dump):
        options = ["--no-psqlrc", "--single-transaction", "--set=ON_ERROR_STOP=1", "--file=-"]
        subprocess.check_output([_program("psql"), *options, url], input=dump)

    def _connect(self):
        return psycopg.connect(
            host=str(self.folder), port=5432, user=ROLE, dbname="postgres", autocommit=True
        )

    def _answers(self):
        try:
            self._connect().close()
        except psycopg.OperationalError:
            return False
        return True


def _program(name):
    """Debian keeps the server's programs off the PATH."""
    installed = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    return installed[-1] if installed else shutil.which(name)
