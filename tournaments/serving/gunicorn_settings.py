"""How gunicorn runs the site. It reads the names of this module."""

import os
import signal

from tournaments.serving.forking import end_with_parent

workers = 4
threads = 6
preload_app = True
graceful_timeout = 3
control_socket_disable = True
keepalive = 75  # longer than any page or proxy waits, or a request could meet a closing connection
worker_connections = 800  # each is an open file, of usually 1,024 allowed
loglevel = "warning"


def post_fork(arbiter: object, worker: object) -> None:
    """Linux shares out the cores by session. Each bot has its own, so a web worker needs one."""
    os.setsid()
    end_with_parent(signal.SIGKILL)
