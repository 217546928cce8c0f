"""Who may do what, at every address. A new route needs a row in access.txt."""

import re
from pathlib import Path
from typing import NamedTuple

import pytest
from django.db import transaction
from django.test import override_settings
from django.urls import URLResolver, get_resolver, resolve

from tests.tournaments.access_visits import API, Visitor
from tests.tournaments.access_world import build
from tournaments.api import api

pytestmark = pytest.mark.django_db

AUDIENCES = {
    "anyone": {"anonymous", "rival", "owner", "staff"},
    "players": {"rival", "owner", "staff"},
    "owner+staff": {"owner", "staff"},
    "owner": {"owner"},
    "staff": {"staff"},
    "nobody": set(),
}
PUBLISHES_THE_SEED = ("/reveal", "/reveal-all", "/cancel")


class Row(NamedTuple):
    audience: str
    method: str
    address: str
    fields: str = ""

    @property
    def route(self):
        return resolve(re.sub("spaces/[^/]+/", "", self.address.partition("?")[0])).route


@pytest.fixture(scope="module")
def world(django_db_setup, django_db_blocker, redis_server):
    with django_db_blocker.unblock(), transaction.atomic(), override_settings(SENDS_MAIL=True):
        yield build()
        transaction.set_rollback(True)


@pytest.fixture(scope="module")
def visitors(world):
    return {name: Visitor(world.players.get(name)) for name in sorted(AUDIENCES["anyone"])}


@pytest.fixture(scope="module")
def rows(world):
    table = Path(__file__).with_name("access.txt").read_text()
    lines = re.sub("#.*", "", table).format(**world.names).splitlines()
    return [
        Row(audience, method, *rest)
        for audience, methods, *rest in map(str.split, filter(str.strip, lines))
        for method in methods.split(",")
    ]


@pytest.fixture(scope="module")
def answers(rows, visitors):
    return {(row, name): one.ask(*row[1:]) for row in rows for name, one in visitors.items()}


def routes(resolver, prefix=""):
    for entry in resolver.url_patterns:
        route = prefix + str(entry.pattern).removeprefix("^")
        yield from routes(entry, route) if isinstance(entry, URLResolver) else [route]


def none(problems):
    assert not problems, "\n".join(map(str, problems))


def test_the_table_has_every_route_and_every_method_of_the_api(rows):
    every = {route for route in routes(get_resolver()) if not route.startswith("admin/")}
    none(every - {row.route for row in rows})
    listed = {(re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", f"/{row.route}"), row.method) for row in rows}
    paths = api.get_openapi_schema()["paths"]
    none({(path, method.upper()) for path in paths for method in paths[path]} - listed)


def test_those_in_the_table_are_served_and_all_others_refused(answers):
    none(
        [
            (name, *row, answer.status)
            for (row, name), answer in answers.items()
            if (name in AUDIENCES[row.audience]) == answer.is_refusal
            or (answer.status >= 400 and not answer.is_refusal)
        ]
    )


def test_a_secret_reaches_those_who_may_read_it_and_nobody_else(world, answers):
    found = [
        (secret, name, *row)
        for secret in world.secrets
        for (row, name), answer in answers.items()
        if secret in answer.text and secret not in row.address
        if not (answer.writes and row.address.endswith(PUBLISHES_THE_SEED))
    ]
    none([one for one in found if one[1] not in AUDIENCES[world.secrets[one[0]]]])
    readable = {secret for secret, audience in world.secrets.items() if audience != "nobody"}
    none(readable - {secret for secret, *_ in found})  # or its absence would prove nothing


def test_reading_changes_nothing_and_nor_does_a_refused_request(answers):
    none(
        [
            (name, *row, answer.writes[0])
            for (row, name), answer in answers.items()
            if answer.writes and (answer.is_refusal or row.method == "GET")
        ]
    )


def test_each_change_in_the_table_is_one_that_works(rows, answers):
    """A request that failed for everyone would say nothing of those who are refused."""
    changes = {row for row in rows if row.method != "GET" and row.fields != "-"}
    none(changes - {row for (row, _), answer in answers.items() if answer.writes})


def test_another_site_can_change_nothing_with_a_visitors_cookies(rows, visitors):
    for row in rows:
        if row.method != "GET" and row.audience != "nobody":
            answer = visitors[max(AUDIENCES[row.audience])].ask(*row[1:], forged=True)
            assert answer.status == (401 if row.address.startswith(API) else 403), row
            assert not answer.writes, row


def test_a_method_that_a_page_does_not_list_opens_nothing_and_changes_nothing(rows, visitors):
    listed = {(row.route, row.method) for row in rows}
    pages = {row.route: row for row in reversed(rows) if not row.address.startswith(API)}
    for route, row in pages.items():
        for method in ("GET", "POST"):
            if (route, method) not in listed:
                for name in {"rival", max(AUDIENCES[row.audience], default="owner")}:
                    answer = visitors[name].ask(method, row.address)
                    assert not answer.writes, (name, method, row)
                    assert answer.is_refusal or name in AUDIENCES[row.audience], (method, row)


def test_all_of_the_admin_is_for_staff(visitors):
    assert visitors["staff"].ask("GET", "/admin/").status == 200
    for route in routes(get_resolver()):
        if route.startswith("admin/"):
            address = "/" + re.sub(r"\(\?P<app_label>.*?\)", "players", route.removesuffix("$"))
            address = re.sub(r"\(\?P.*?\)|<.*?>", "1", address)
            for name, method in [("anonymous", "GET"), ("owner", "POST")]:
                answer = visitors[name].ask(method, address)
                assert answer.is_refusal or address == "/admin/logout/", (name, address)
                assert not answer.writes, (name, address)
