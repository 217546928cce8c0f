"""Crawls of a private space: as an outsider, under aliases, with private results, and watching."""

import gzip
import json
import re

import pytest
from django.contrib.humanize.templatetags.humanize import NaturalTimeFormatter
from django.db import transaction
from django.test import Client

from engine.proof import verify_tournament
from tests.support.cast import GAME
from tests.support.spaces import make_space
from tests.tournaments.access_visits import Visitor
from tests.tournaments.spaces import private_course
from tests.tournaments.spaces.private_course import (
    HOME,
    OF_ORGANISERS,
    OF_THE_SPACE,
    OTHER_BOTS,
    OTHERS,
    OTHERS_ELO,
    OWN_BOT,
    ROUTES,
    SLUG,
    crawl,
    found_in,
)
from tournaments.players.models import Player
from tournaments.players.sight import seeing
from tournaments.spaces import polling
from tournaments.spaces.current import within
from tournaments.spaces.models import Space
from tournaments.spaces.privacy import sight_of
from tournaments.teams.models import TeamMember, TeamRules

pytestmark = pytest.mark.django_db

POLL = {"HX-Request": "true"}
LADDER = f"{HOME}ladders/{GAME}/"
SHARED = [HOME, LADDER, f"{HOME}tournaments/league/"]


@pytest.fixture(scope="module")
def course(django_db_setup, django_db_blocker, redis_server):
    with django_db_blocker.unblock(), transaction.atomic():
        yield private_course.build()
        transaction.set_rollback(True)


@pytest.fixture
def zorba(course):
    return Visitor(course.players["zorba"])


@pytest.fixture
def olga(course):
    return Visitor(course.players["olga"])


@pytest.fixture(autouse=True)
def a_long_moment(monkeypatch):
    monkeypatch.setattr(polling, "SHARED_SECONDS", 600)


def show(members_see, **fields):
    Space.objects.filter(slug=SLUG).update(members_see=members_see, **fields)


def read(visitor, route):
    answer = visitor.ask("GET", ROUTES + route)
    assert answer.status == 200, route
    return json.loads(answer.text.partition("} ")[2])


def aliases(olga):
    return {bot["bot"]: bot["alias"] for bot in read(olga, "bots")["items"] if bot["alias"]}


def watcher():
    visitor = Visitor(None)
    client = Client()
    assert client.get("/watch/the-code/")["Location"] == f"{HOME}ladders/"
    visitor._cookies = {name: cookie.value for name, cookie in client.cookies.items()}
    return visitor


# Outsiders


@pytest.mark.sqlite_only
def test_an_outsider_finds_none_of_a_private_spaces_names(course, zorba, olga):
    inside = crawl(olga, course.addresses())
    inside |= crawl(zorba, [HOME])
    secrets = OTHERS | OF_THE_SPACE | OF_ORGANISERS | {"zeppelin", "zorba", "the-code"}
    assert {secret for secret, _ in found_in(inside, secrets)} == secrets

    stranger, neighbour = (Player.objects.create_user(name) for name in ("stranger", "neighbour"))
    make_space("next-door").memberships.create(player=neighbour, role="organiser")
    served = [address for address, answer in inside.items() if not answer.is_refusal]
    of_rows = [address for address in served if re.search("/(bots|matches|tournaments)/", address)]
    of_the_server = ["/spaces/", f"/spaces/{SLUG}", "/api/v1/spaces", ROUTES[:-1], "/metrics"]
    for player, elsewhere in [(None, None), (stranger, None), (neighbour, "spaces/next-door/")]:
        outsider = Visitor(player)
        answers = {address: outsider.ask("GET", address) for address in served}
        assert all(answer.is_refusal for answer in answers.values())
        # The same ids and slugs, asked for where they may come in.
        moved = [] if elsewhere is None else [a.replace(HOME[1:], elsewhere) for a in of_rows]
        answers |= {address: outsider.ask("GET", address) for address in moved + of_the_server}
        assert not found_in(answers, secrets | {SLUG, *course.own_matches})


@pytest.mark.sqlite_only
def test_a_private_first_space_hides_its_name_and_takes_no_strangers(client, settings):
    assert client.get("/accounts/signup/").status_code == 200
    Space.objects.filter(pk=1).update(name="Class 7B", visibility="members")
    for address in ("/", "/docs/", "/spaces/", "/accounts/signup/", "/api/v1/spaces"):
        assert "Class 7B" not in client.get(address, follow=True).text
    fields = {"username": "new", "password1": "ripe-bananas-only", "password2": "ripe-bananas-only"}
    assert "by invitation" in client.post("/accounts/signup/", fields).text
    assert not Player.objects.filter(username="new")


# Aliases


@pytest.mark.sqlite_only
def test_under_aliases_a_member_finds_no_other_members_name(course, zorba, olga):
    show("aliases")
    answers = crawl(zorba, course.addresses())
    digests = {course.bots[name].versions.get().source_id for name in OTHER_BOTS}
    team_row = course.bots["yellowfin/yeti"].owner.username
    assert not found_in(answers, OTHERS | OF_ORGANISERS | digests | {team_row})
    for whose, status in [("own", 200), ("others", 404)]:
        pages = [answers[f"{HOME}matches/{match}/"] for match in course.marking_matches[whose]]
        assert {page.status for page in pages} == {status}
    shown = {OWN_BOT, OTHERS_ELO, *course.others_matches[-1:], *course.marking_matches["own"]}
    shown |= {alias for name, alias in aliases(olga).items() if name != OWN_BOT}
    assert {secret for secret, _ in found_in(answers, shown)} == set(map(str, shown))


@pytest.mark.sqlite_only
def test_a_hidden_name_finds_what_a_made_up_one_does(course, zorba, monkeypatch):
    monkeypatch.setattr(NaturalTimeFormatter, "string_for", lambda moment: "some time ago")
    show("aliases")
    requests = [
        ("GET", f"{HOME}bots/{GAME}/OWNER/NAME/", ""),
        ("GET", f"{LADDER}?q=OWNER", ""),
        ("GET", f"{LADDER}leaderboard.csv?q=NAME", ""),
        ("GET", f"{HOME}play/?q=NAME", ""),
        ("GET", f"{HOME}play/?bot=OWNER/NAME", ""),
        ("GET", f"{ROUTES}bots?owner=OWNER", ""),
        ("GET", f"{ROUTES}bots?name=NAME", ""),
        ("GET", f"{ROUTES}matches?owner=OWNER", ""),
        ("GET", f"{ROUTES}matches?bot=OWNER/NAME", ""),
        ("POST", f"{ROUTES}challenges", f"game={GAME}&bot=zeppelin&rival=OWNER/NAME"),
        ("POST", f"{ROUTES}tables", f"game={GAME}&bots[]=OWNER/NAME"),
        ("POST", f"{ROUTES}tournaments/open/withdraw", "bot=OWNER/NAME"),
    ]

    def answer(request, owner, name):
        got = zorba.ask(*(part.replace("OWNER", owner).replace("NAME", name) for part in request))
        body = got.text.partition("} ")[2]
        return got.status, re.sub(f"{owner}|{name}|[A-Za-z0-9]{{64}}", "", body)

    for request in requests:
        made_up = answer(request, "jjjjjj", "kkkk")
        assert answer(request, "quentin", "quokka") == made_up, request
        assert answer(request, "yellowfin", "yeti") == made_up, request


def test_an_alias_addresses_its_bot_for_members_and_organisers(course, zorba, olga):
    show("aliases")
    known = aliases(olga)
    for name, alias in known.items():
        assert read(olga, f"bots/{GAME}/{alias}")["bot"] == name
        assert read(zorba, f"bots/{GAME}/{alias}")["bot"] == (name if name == OWN_BOT else alias)
    alias = known["yellowfin/yeti"]
    for visitor, shown in [(zorba, alias), (olga, "yellowfin/yeti")]:
        entries = read(visitor, f"ladders/{GAME}?q={alias[:-2]}")["entries"]
        assert [entry["bot"] for entry in entries] == [shown]
    fields = f"game={GAME}&bot=zeppelin&rival={alias}"
    assert zorba.ask("POST", f"{ROUTES}challenges", fields).status == 201
    assert known[OWN_BOT] in zorba.ask("GET", f"{HOME}account/").text
    assert found_in({"": olga.ask("GET", LADDER)}, [alias, "yeti"]) == sorted(
        [(alias, ""), ("yeti", "")]
    )
    projected = {"": olga.ask("GET", f"{HOME}tournaments/league/projector/")}
    assert found_in(projected, [alias, *OTHERS]) == [(alias, "")]


@pytest.mark.sqlite_only
def test_teammates_know_each_other_and_their_bots(course, zorba):
    show("aliases")
    team = course.bots["yellowfin/yeti"].owner.team
    with within(course.space):
        TeamRules.objects.create(size=2)
    joined = zorba.ask("POST", f"{ROUTES}me/team", f"code={team.code}")
    assert '"name": "yellowfin", "players": ["xanthe", "zorba"]' in joined.text
    with within(course.space):
        TeamMember.objects.create(team=team, player=course.players["zorba"])
    assert "yellowfin/yeti" in [bot["bot"] for bot in read(zorba, "bots")["items"]]
    assert "xanthe" in zorba.ask("GET", f"{HOME}bots/{GAME}/yellowfin/yeti/v1/").text


@pytest.mark.sqlite_only
def test_a_download_with_aliases_verifies(course, client_of):
    show("aliases")
    response = client_of(course.players["zorba"]).get(f"{HOME}tournaments/cup/tournament.jsonl.gz")
    lines = gzip.decompress(response.getvalue()).splitlines()
    assert b"quokka" not in b"".join(lines)
    verdict = verify_tournament(lines)
    assert verdict.ok
    assert not verdict.bad


@pytest.mark.sqlite_only
def test_a_shared_poll_has_only_its_readers_names_even_just_after_the_switch(course, client_of):
    def polls(name):
        browser = client_of(course.players[name])
        return [browser.get(address, headers=POLL) for address in SHARED]

    assert all("quokka" in answer.text for answer in polls("olga") + polls("zorba"))
    show("aliases")
    for reader, own, other in [("quentin", "quokka", "zeppelin"), ("zorba", "zeppelin", "quokka")]:
        answers = polls(reader)
        assert all(own in answer.text and other not in answer.text for answer in answers)
    assert not answers[1].templates  # it was not drawn again
    assert 'data-owner="zorba"' in answers[1].text
    show("own")
    assert all(str(OTHERS_ELO) not in answer.text for answer in polls("zorba"))
    show("names")
    assert all("quokka" in answer.text for answer in polls("zorba"))


def test_an_alias_is_never_stored(course, zorba):
    show("aliases")
    space = Space.objects.get(slug=SLUG)
    with within(space), seeing(sight_of(course.players["zorba"], space)):
        quentin = Player.objects.defer("username").get(pk=course.players["quentin"].pk)
        bot = quentin.bots.get()
        assert "quentin" not in str(bot)
        assert "quokka" not in str(bot)
        for row in (quentin, bot):
            row.refresh_from_db()
            row.clean_fields(exclude=["password"])
            row.save()
    with within(space):
        assert str(quentin.bots.get()) == "quentin/quokka"


# Private results


@pytest.mark.sqlite_only
def test_with_private_results_a_member_finds_only_their_own(course, zorba, olga):
    show("own")
    known = aliases(olga)
    starts = [f"{prefix}bots/{GAME}/{known[OTHER_BOTS[0]]}" for prefix in (HOME, ROUTES)]
    answers = crawl(zorba, [*course.addresses(), f"{starts[0]}/", starts[1]])
    hidden = {OTHERS_ELO, f"{OTHERS_ELO}.0", *course.others_matches, "on purpose", "The same as"}
    assert not found_in(answers, OTHERS | OF_ORGANISERS | hidden | {"Copied"})
    assert not found_in(answers, course.marking_matches["others"])
    own = set(map(str, course.own_matches))
    assert {secret for secret, _ in found_in(answers, own)} == own


def test_private_results_leave_a_members_own_as_they_were(course, zorba):
    def results():
        tournaments = [read(zorba, f"tournaments/{slug}") for slug in ("league", "cup")]
        return [
            read(zorba, f"ladders/{GAME}")["entries"],
            read(zorba, "tournaments/league/standings.json"),
            *(one[part] for one in tournaments for part in ("entrants", "standings")),
        ]

    show("aliases")
    own = [[row for row in rows if row["bot"] == OWN_BOT] for rows in results()]
    assert all(own)
    show("own")
    assert results() == own
    listed = [match["id"] for match in read(zorba, "matches")["items"]]
    assert listed == course.own_matches[::-1]
    assert read(zorba, f"bots/{GAME}/{OWN_BOT}/ladders/{GAME}/rivals") == []
    assert zorba.ask("GET", f"{ROUTES}tournaments/cup/download").status == 403
    for slug in ("league", "cup"):
        assert zorba.ask("GET", f"{HOME}tournaments/{slug}/").text.count("data-owner=") == 1


def test_the_public_sees_no_private_result(course):
    show("own", visibility="public")
    assert read(Visitor(None), f"ladders/{GAME}")["entries"] == []
    assert read(Visitor(None), "matches")["items"] == []


# The watch link


@pytest.mark.sqlite_only
def test_a_watcher_sees_results_under_aliases_and_nothing_else(course, olga):
    show("own")
    answers = crawl(watcher(), course.addresses())
    secrets = OTHERS | OF_ORGANISERS | {"zorba", "zeppelin", "Urgent notice", "the-code"}
    assert not found_in(answers, secrets.union(*course.marking_matches.values()))
    shown = {OTHERS_ELO, *aliases(olga).values()}
    assert {secret for secret, _ in found_in(answers, shown)} == set(map(str, shown))
    served = {address for address, answer in answers.items() if answer.status == 200}
    replay = f"{HOME}matches/{course.others_matches[-1]}/games/0/0/"
    assert {replay, f"{replay}frames.json", f"{HOME}tournaments/cup/projector/"} <= served
    assert not [address for address in served if address.startswith(ROUTES)]


@pytest.mark.sqlite_only
def test_a_revoked_link_shuts_out_its_watchers_at_once(course, client, client_of):
    organiser = client_of(course.players["olga"])
    assert "quokka" in client.get("/watch/the-code/", follow=True).text
    assert client.get(HOME)["Location"] == f"{HOME}ladders/"
    assert "quokka" in client.get(LADDER, headers=POLL).text
    assert "login" in client.post(f"{LADDER}pause/")["Location"]
    assert "login" in client.get(f"{HOME}bots/{GAME}/quentin/quokka/v1/")["Location"]

    organiser.post(f"{HOME}settings/watch-link/revoke/", {"confirmed": "yes"})
    assert "login" in client.get(LADDER, headers=POLL)["Location"]
    organiser.post(f"{HOME}settings/watch-link/")
    assert "login" in client.get(LADDER)["Location"]
    assert client.get("/watch/the-code/").status_code == 404
    [link] = re.findall(r"/watch/[a-z0-9-]+/", organiser.get(f"{HOME}settings/").text)
    assert "quokka" in client.get(link, follow=True).text


@pytest.mark.sqlite_only
def test_a_copy_keeps_the_setting_but_has_new_aliases_and_no_link(course, client_of):
    show("aliases")
    client_of(course.players["olga"]).post(f"{HOME}settings/copy/", {"name": "Next"})
    copy = Space.objects.get(slug="next")
    assert (copy.members_see, copy.watch_code) == ("aliases", "")
    assert copy.alias_key != course.space.alias_key
