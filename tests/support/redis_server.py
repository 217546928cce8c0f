"""The private Redis of the settings under test."""

import subprocess
from contextlib import contextmanager

from django.conf import settings

from tests.support.waiting import eventually
from tournaments.serving.health import redis_problem
from tournaments.serving.services import private_redis
from tournaments.serving.supervisor import END_WITH_PARENT


@contextmanager
def running_redis():
    service = private_redis(settings.DATA_FOLDER)
    with subprocess.Popen(END_WITH_PARENT + service.command, cwd=service.folder) as server:
        try:
            eventually(lambda: not redis_problem())
            yield
        finally:
            server.terminate()
