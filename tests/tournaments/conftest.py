import shutil
from contextlib import nullcontext
from pathlib import Path

import pytest
from django.conf import settings
from django.db import connection
from django.db.models.signals import post_migrate
from django.test import Client
from playwright.sync_api import expect, sync_playwright
from redis import Redis

from tests.support.arena import Arena, migrated_database, migrated_database_url
from tests.support.cast import GAME
from tests.support.postgresql import ROLE, PostgreSQL
from tests.support.redis_server import running_redis
from tests.support.spaces import first_space
from tournaments.jobs.leases import Lease
from tournaments.ladders.lifecycle import open_first_ladders
from tournaments.ladders.models import Ladder
from tournaments.players.models import Player, Token
from tournaments.spaces.current import within
from tournaments.spaces.models import Space

# Spaces


@pytest.fixture(scope="session", autouse=True)
def first_space_for_fixtures():
    """Make the first space again whenever the database is emptied, and start every test in it."""

    def make_first_space(**_):
        if Space._meta.db_table in connection.introspection.table_names():
            Space.objects.bulk_create([first_space()], ignore_conflicts=True)

    post_migrate.connect(make_first_space, sender=Space._meta.app_config)
    with within(first_space()):
        yield


@pytest.fixture(autouse=True)
def in_the_first_space():
    """A test's own code runs in it. Its requests and tasks find their space for themselves."""
    with within(first_space()):
        yield


# Jobs


@pytest.fixture(autouse=True)
def no_renewals_in_a_tests_transaction(monkeypatch):
    """The renewing thread cannot see its rows, so a job that took some seconds would be lost."""
    renewed = Lease.renewed
    monkeypatch.setattr(
        Lease,
        "renewed",
        lambda lease: nullcontext() if connection.in_atomic_block else renewed(lease),
    )


# Servers


@pytest.fixture(scope="session")
def postgresql():
    with PostgreSQL() as server:
        yield server


@pytest.fixture(scope="session")
def django_db_modify_db_settings(request):
    if settings.ON_POSTGRESQL:
        server = request.getfixturevalue("postgresql")
        migrated_database_url(server, "test_arena")
        settings.DATABASES["default"].update(HOST=str(server.folder), PORT=5432, USER=ROLE)
    else:
        Path(settings.DATABASES["default"]["TEST"]["NAME"]).write_bytes(migrated_database())


@pytest.fixture(scope="session")
def django_db_keepdb():
    """Use the database that has just been filled, so that no migration runs again."""
    return True


@pytest.fixture(scope="session")
def redis_server():
    with running_redis():
        yield


@pytest.fixture(autouse=True)
def redis(redis_server):
    with Redis.from_url(settings.REDIS_URL) as client:
        client.flushall()
        yield client


@pytest.fixture(scope="module")
def database_url(request):
    """A database of the engine under test, with empty tables; no address means SQLite."""
    if settings.ON_POSTGRESQL:
        return migrated_database_url(request.getfixturevalue("postgresql"))
    return ""


@pytest.fixture(scope="module")
def arena(tmp_path_factory, database_url):
    with Arena(tmp_path_factory.mktemp("arena"), DATABASE_URL=database_url) as running:
        yield running


# The browser


@pytest.fixture(scope="module")
def browser():
    # The first takes less than half the CPU time of a whole browser.
    names = ["chromium-headless-shell", "chromium", "chromium-browser"]
    chromium = next(filter(None, map(shutil.which, names)))
    expect.set_options(timeout=60_000)  # a busy machine fails no test
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Its event loop runs in this thread, which Django mistakes for asynchronous code.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """Fails the test if a page reports an error, such as a breach of its security policy."""
    errors = []
    with browser.new_context() as context:
        context.set_default_timeout(120_000)
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.on("pageerror", errors.append)
        yield page
    assert errors == []


@pytest.fixture
def sign_in(live_server, page, client_of):
    def sign_in(player):
        session = client_of(player).cookies[settings.SESSION_COOKIE_NAME]
        cookie = {"name": session.key, "value": session.value, "url": live_server.url}
        page.context.add_cookies([cookie])

    return sign_in


# The cast


@pytest.fixture
def owner(db):
    return Player.objects.create_user("owner")


@pytest.fixture
def rival(db):
    return Player.objects.create_user("rival")


@pytest.fixture
def staff(db):
    return Player.objects.create_user("staff", is_staff=True)


@pytest.fixture
def client_of(db):
    """A client that is signed in as a player, and carries their API token."""

    def sign_in(player):
        client = Client(headers={"Authorization": f"Bearer {Token.objects.issue(player, 'test')}"})
        client.force_login(player)
        return client

    return sign_in


@pytest.fixture
def ladder(db):
    open_first_ladders()
    return Ladder.objects.get(slug=GAME)
