"""A throwaway PgBouncer in transaction mode, before a throwaway PostgreSQL."""

import os
import shutil
import subprocess
from contextlib import ExitStack, contextmanager

import psycopg

from tests.support.postgresql import ROLE
from tests.support.waiting import eventually

PORT = 6432
SESSIONS = 4
SETTINGS = """
[databases]
* = host={folder} port=5432 user={role}
[pgbouncer]
unix_socket_dir = {folder}
listen_port = {port}
auth_type = any
pool_mode = transaction
server_round_robin = 1
"""


@contextmanager
def pooled(postgresql):
    """The address of a new database, at which each transaction gets another session."""
    folder = postgresql.folder
    (folder / "pgbouncer.ini").write_text(SETTINGS.format(folder=folder, role=ROLE, port=PORT))
    url = postgresql.new_database_url().replace("port=5432", f"port={PORT}")
    socket = folder / f".s.PGSQL.{PORT}"
    program = shutil.which("pgbouncer") or "/usr/sbin/pgbouncer"
    user = ["--user", "nobody"] if os.geteuid() == 0 else []  # it refuses to run as root
    with subprocess.Popen([program, "--quiet", *user, folder / "pgbouncer.ini"]) as process:
        try:
            eventually(socket.exists)
            with ExitStack() as clients:
                for _ in range(SESSIONS):
                    clients.enter_context(psycopg.connect(url)).execute("SELECT 1")
            yield url
        finally:
            process.kill()
            socket.unlink(missing_ok=True)
