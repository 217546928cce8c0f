"""Celery, the cache and the arena's own clients must all read REDIS_URL alike."""

import os
import subprocess
import sys
from urllib.parse import quote

import pytest
from kombu import Connection
from redis import Redis, RedisError

from tests.support.certificates import self_signed
from tests.support.ports import free_port
from tests.support.waiting import eventually
from tournaments.configuration.redis_url import broker

PASSWORD = "a,b;c+d"
USE_EVERY_CLIENT = """
from tournaments.serving.startup import start_django
start_django()
from django.core.cache import cache
from tournaments.celery import app
from tournaments.storage.redis_client import quick_redis_client
from tournaments.storage.redis_client import redis_client

app.send_task("task", queue="lane")
cache.set("cache", 1)
quick_redis_client().set("hasty", 1)
redis_client().set("client", 1)
with app.connection_for_read() as reading:
    for client in reading.default_channel.client, redis_client(), quick_redis_client():
        print(client.connection_pool.connection_kwargs["socket_timeout"])
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """A Redis with a password, on a port, a port for TLS and a socket."""
    folder = tmp_path_factory.mktemp("redis")
    certificate, key = self_signed(folder)
    port, tls_port, socket = free_port(), free_port(), folder / "a;b.sock"
    options = f"--bind 127.0.0.1 --port {port} --tls-port {tls_port} --tls-auth-clients no".split()
    options += ["--tls-cert-file", certificate, "--tls-key-file", key, "--unixsocket", socket]
    command = ["redis-server", *options, "--requirepass", PASSWORD, "--save", ""]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as process:
        try:
            eventually(socket.exists)
            yield {"port": port, "tls_port": tls_port, "socket": socket, "ca": certificate}
        finally:
            process.terminate()


def use_every_client(url, folder):
    stray = {"CELERY_BROKER_URL": "memory://"}
    environment = os.environ | stray | {"REDIS_URL": url, "ARENA_DATA": str(folder)}
    command = [sys.executable, "-c", USE_EVERY_CLIENT]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


@pytest.mark.parametrize(
    "url",
    [
        "redis://:{password}@127.0.0.1:{port}?db=2&",
        "rediss://default:{password}@127.0.0.1:{tls_port}/2?ssl_ca_certs={ca}&",
        f"unix://{{socket}}?db=2&password={quote(PASSWORD)}&",
    ],
)
def test_every_client_gets_the_same_server_database_and_options(server, url, tmp_path):
    done = use_every_client(url.format(password=PASSWORD, **server) + "socket_timeout=5", tmp_path)
    assert done.stdout.split() == ["5.0", "5.0", "0.25"], done.stderr
    with Redis("127.0.0.1", server["port"], db=2, password=PASSWORD) as redis:
        assert list(redis.info("keyspace")) == ["db2"]
        assert set(redis.keys()) >= {b"lane", b":1:cache", b"hasty", b"client"}
        redis.flushall()


def test_celery_checks_the_certificate_of_redis(server):
    told = broker(f"rediss://:{PASSWORD}@127.0.0.1:{server['tls_port']}/0")
    with pytest.raises(RedisError, match="CERTIFICATE_VERIFY_FAILED"):
        Connection(told.url, ssl=told.tls).channel()
