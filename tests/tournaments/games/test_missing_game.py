import re
from pathlib import Path

import pytest

from tests.support.cast import GAME
from tests.tournaments import access_world
from tests.tournaments.access_visits import Visitor
from tests.tournaments.games.counting import HTML, SLUG, absent, played_match, removed
from tournaments.backup import restore, save
from tournaments.brackets.models import Tournament
from tournaments.brackets.tasks import start_tournaments
from tournaments.erasure.deletion import delete_account
from tournaments.ladders.tasks import tend_ladders
from tournaments.matches.models import Match
from tournaments.operations.games import take_in_games
from tournaments.operations.tasks import tidy

pytestmark = pytest.mark.sqlite_only

ROUTES = Path(access_world.__file__).with_name("access.txt").read_text()
BY_THE_OWNER = ("anyone", "players", "members", "owner", "self", "nobody")
GONE = "Count Up is no longer installed on this arena."
NEED_THE_RULES = re.compile(r"/games/0/0/|frames.json|/moves|/tables/\d+$|/docs/games/|/forecast")


def test_every_address_and_chore_outlasts_a_built_in_game(db):
    world = access_world.build()
    take_in_games()
    visitors = {name: Visitor(world.players[name]) for name in ("owner", "staff")}
    asked = [
        (
            visitors["owner" if who.startswith(BY_THE_OWNER) else "staff"],
            method,
            *map(str.strip, rest),
        )
        for who, methods, *rest in re.findall(r"^(\w\S*) +(\S+) +(\S+)(.*)", ROUTES, re.MULTILINE)
        for method in methods.split(",")
        if not rest[0].startswith(("/tools/", "/healthz", "/accounts/", "{"))
    ]
    refused = []
    with removed(GAME):
        for visitor, method, *texts in asked:
            address, fields = (each.format(**world.names) for each in texts)
            status = visitor.ask(method, address, fields).status
            assert status < 500, (method, address)
            if status >= 400 and method == "GET" and not NEED_THE_RULES.search(address):
                refused.append((visitor, address))
        start_tournaments()
        tend_ladders()
        tidy(30, 100)
        assert not Match.objects.under_way().filter(game=GAME, tournament=None).exists()
        assert "no longer installed" in Tournament.objects.get(slug="starting").problem
    assert [address for who, address in refused if who.ask("GET", address).status < 400] == []


def test_its_title_is_remembered_and_replays_say_why_not(counting, owner, rival, client):
    match = played_match(owner, rival)
    replay, records = f"/matches/{match.pk}/games/0/0/", f"/matches/{match.pk}/records.jsonl"
    before = client.get(records).getvalue()
    with removed(SLUG):
        assert "Count Up, 2 seats" in client.get(f"/ladders/{SLUG}/").text
        assert GONE in client.get(replay, headers=HTML).text
        assert client.get(records).getvalue() == before
        delete_account(rival)
        assert b"rival" not in client.get(records).getvalue()
    assert client.get(f"{replay}frames.json").status_code == 200


def test_a_host_without_the_game_leaves_a_start_to_the_server(counting, staff):
    Tournament.objects.create(slug="cup", game=SLUG, status="starting")
    with absent(SLUG):
        start_tournaments()
    assert Tournament.objects.get().status == "starting"


@pytest.mark.django_db(transaction=True)
def test_its_results_come_through_a_backup(counting, owner, rival, client, tmp_path):
    match = played_match(owner, rival)
    with removed(SLUG):
        save(tmp_path / "arena.backup")
        restore(tmp_path / "arena.backup", replace=True, save_first=False)
        take_in_games()
        assert GONE in client.get(match.get_absolute_url()).text
    assert client.get(f"/matches/{match.pk}/games/0/0/frames.json").status_code == 200
