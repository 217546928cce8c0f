"""Who may do what, at every address. A new route needs a row in access.txt."""

import re
from pathlib import Path
from typing import NamedTuple

import pytest
from django.conf import settings
from django.db import transaction
from django.test import override_settings
from django.urls import URLResolver, get_resolver, resolve

from tests.tournaments.access_visits import API, Visitor
from tests.tournaments.access_world import build, build_private
from tournaments.api import api
from tournaments.players.models import Player
from tournaments.spaces.addresses import needs_no_space

pytestmark = pytest.mark.django_db

# A rival is any other member. A neighbour is the other space's organiser.
OUTSIDERS = {"anonymous", "outsider", "neighbour"}
OWNERS = {"owner", "teammate"}
ORGANISERS = {"organiser", "staff"}
ASSISTANTS = {"assistant", *ORGANISERS}
MEMBERS = {"rival", *OWNERS, *ASSISTANTS}
AUDIENCES = {
    "anyone": OUTSIDERS | MEMBERS,
    "players": (OUTSIDERS | MEMBERS) - {"anonymous"},
    "members": MEMBERS,
    "owner+assistants": OWNERS | ASSISTANTS,
    "owner+organisers": OWNERS | ORGANISERS,
    "owner": OWNERS,
    "owner+rival": {"rival", *OWNERS},
    "self+staff": {"owner", "staff"},
    "self": {"owner"},
    "assistants": ASSISTANTS,
    "organisers": ORGANISERS,
    "staff": {"staff"},
    "nobody": set(),
}
# Everyone who must be refused is tried in both spaces. Serving a page costs more, so those who
# may have it are tried in one: these in the private space, and all others in the first.
SERVED_IN_PRIVATE = {"rival", "teammate", "assistant", "organiser"}
PUBLISHES_THE_SEED = ("/reveal", "/reveal-all", "/cancel")


class Row(NamedTuple):
    audience: str
    method: str
    address: str
    fields: str = ""
    is_private: bool = False

    @property
    def route(self):
        path = re.sub("spaces/[^/]+/", "", self.address.partition("?")[0])
        return resolve(path).route.removeprefix("^")

    @property
    def request(self):
        return self.method, self.address, self.fields

    @property
    def served(self):
        return audience_of(self.audience, self.is_private)


def audience_of(name, is_private):
    """`first/private` names one for each space. In the first, every account is a member."""
    name = name.split("/")[-1 if is_private else 0]
    if is_private:
        return AUDIENCES[name] - OUTSIDERS
    return AUDIENCES["players" if name == "members" else name]


@pytest.fixture(scope="module")
def worlds(django_db_setup, django_db_blocker, redis_server):
    """The first space's, and the private one's."""
    with django_db_blocker.unblock(), transaction.atomic(), override_settings(SENDS_MAIL=True):
        yield (first := build()), build_private(first)
        transaction.set_rollback(True)


@pytest.fixture(scope="module")
def visitors(worlds):
    """For each of the worlds, its visitors by kind."""
    first, private = (world.players for world in worlds)
    outsider = Player.objects.create_user("outsider")
    return [
        {kind: Visitor(player) for kind, player in ({"anonymous": None} | players).items()}
        for players in (
            first | {"neighbour": private["organiser"]},
            private | {"neighbour": first["organiser"], "outsider": outsider},
        )
    ]


def rows_of(world):
    table = Path(__file__).with_name("access.txt").read_text()
    lines = re.sub("#.*", "", table).format(**world.names).splitlines()
    return [
        Row(audience, method, *rest)
        for audience, methods, *rest in map(str.split, filter(str.strip, lines))
        for method in methods.split(",")
    ]


@pytest.fixture(scope="module")
def rows(worlds):
    return rows_of(worlds[0])


@pytest.fixture(scope="module")
def private_rows(worlds):
    def moved(address):
        return re.sub(f"^({API}|/)", rf"\1spaces/{worlds[1].space.slug}/", address)

    return [
        row._replace(address=moved(row.address), is_private=True)
        for row in rows_of(worlds[1])
        if "/spaces" not in row.address and not needs_no_space(row.address.partition("?")[0])
    ]


@pytest.fixture(scope="module")
def answers(rows, private_rows, visitors):
    in_both = {row.route for row in private_rows}

    def is_tried(row, kind):
        if settings.ON_POSTGRESQL:  # which has only to show that each row's queries work there
            return not row.is_private and kind == ("staff" if "staff" in row.served else "owner")
        if kind not in row.served or "/" in row.audience or row.route not in in_both:
            return True
        return (kind in SERVED_IN_PRIVATE) == row.is_private

    return {
        (row, kind): visitor.ask(*row.request)
        for row in rows + private_rows
        for kind, visitor in visitors[row.is_private].items()
        if is_tried(row, kind)
    }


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
            if (name in row.served) == answer.is_refusal
            or (answer.status >= 400 and not answer.is_refusal)
        ]
    )


@pytest.mark.sqlite_only
@pytest.mark.parametrize("is_private", [False, True])
def test_a_secret_reaches_those_who_may_read_it_and_nobody_else(worlds, answers, is_private):
    secrets = worlds[is_private].secrets
    anywhere = re.compile("|".join(map(re.escape, secrets)))
    found = [
        (secret, name, row)
        for (row, name), answer in answers.items()
        for secret in set(anywhere.findall(answer.text))
        if secret not in row.address
        if not (answer.writes and row.address.endswith(PUBLISHES_THE_SEED))
    ]

    def may_read(secret, name, row):
        if row.is_private != is_private:  # a space's name is in its members' menu on every page
            in_both = {"rival", "staff", "neighbour", *OWNERS}
            return secrets[secret] == "members" and name in in_both
        return name in audience_of(secrets[secret], is_private)

    none([one for one in found if not may_read(*one)])
    readable = {secret for secret, audience in secrets.items() if audience != "nobody"}
    none(readable - {secret for secret, *_ in found})  # or its absence would prove nothing


def test_reading_changes_nothing_and_nor_does_a_refused_request(answers):
    none(
        [
            (name, *row, answer.writes[0])
            for (row, name), answer in answers.items()
            if answer.writes and (answer.is_refusal or row.method == "GET")
        ]
    )


@pytest.mark.sqlite_only
def test_each_change_in_the_table_is_one_that_works(rows, answers):
    """A request that failed for everyone would say nothing of those who are refused."""
    changes = [row for row in rows if row.method != "GET" and not row.fields.startswith("-")]
    working = {(*row[:2], row.route) for (row, _), answer in answers.items() if answer.writes}
    none([row for row in changes if (*row[:2], row.route) not in working])


@pytest.mark.sqlite_only
def test_another_site_can_change_nothing_with_a_visitors_cookies(rows, visitors):
    for row in rows:
        if row.method != "GET" and row.served:
            answer = visitors[0][max(row.served - {"teammate"})].ask(*row.request, forged=True)
            assert answer.status == (401 if row.address.startswith(API) else 403), row
            assert not answer.writes, row


@pytest.mark.sqlite_only
def test_a_method_that_a_page_does_not_list_opens_nothing_and_changes_nothing(rows, visitors):
    listed = {(row.route, row.method) for row in rows}
    pages = {row.route: row for row in reversed(rows) if not row.address.startswith(API)}
    for route, row in pages.items():
        for method in ("GET", "POST"):
            if (route, method) not in listed:
                for name in {"rival", max(row.served - {"teammate"}, default="owner")}:
                    answer = visitors[0][name].ask(method, row.address)
                    assert not answer.writes, (name, method, row)
                    assert answer.is_refusal or name in row.served, (method, row)


@pytest.mark.sqlite_only
def test_all_of_the_admin_is_for_staff(visitors):
    assert visitors[0]["staff"].ask("GET", "/admin/").status == 200
    for route in routes(get_resolver()):
        if route.startswith("admin/"):
            address = "/" + re.sub(r"\(\?P<app_label>.*?\)", "players", route.removesuffix("$"))
            address = re.sub(r"\(\?P.*?\)|<.*?>", "1", address)
            for name, method in [("anonymous", "GET"), ("organiser", "POST")]:
                answer = visitors[0][name].ask(method, address)
                assert answer.is_refusal or address == "/admin/logout/", (name, address)
                assert not answer.writes, (name, address)
