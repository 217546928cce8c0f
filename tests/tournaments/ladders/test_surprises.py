"""Thrown games on a real ladder, and what organisers see of them."""

from itertools import combinations

import pytest

from tests.support.cast import finish, ladder_match
from tests.tournaments.ladders.driving import board, words
from tournaments.ladders.corrections import disqualify
from tournaments.ladders.models import Ladder

pytestmark = pytest.mark.sqlite_only


def test_two_second_accounts_buy_nothing_and_are_reported(greedy, entrants, staff, client_of):
    ladder = Ladder.objects.create(slug="open", game=greedy.bot.game, deals=100)
    cheat, *throwers = (versions := entrants(5))[:3]
    for pair in combinations([*versions, greedy], 2):
        is_thrown = pair[0] == cheat and pair[1] in throwers
        finish(ladder_match(ladder, *pair), 190 if is_thrown else 100)
    assert board(ladder)[cheat].rating.elo == pytest.approx(1500, abs=5)

    client = client_of(staff)
    found = client.get("/api/v1/ladders/open/surprises").json()
    assert sorted((each["bot"], each["rival"]) for each in found) == [
        (str(cheat.bot), str(thrower.bot)) for thrower in throwers
    ]
    assert all(each["counted"] < 0.05 for each in found)
    assert "far from expected" in client.get("/ladders/open/").text
    page = words(client.get("/ladders/open/surprises/"))
    assert f"{cheat.bot} v1{throwers[0].bot} v1 200 95% 50%" in page

    for thrower in throwers:
        disqualify(thrower.bot.owner, "A second account", staff)
    board(ladder)
    assert client.get("/api/v1/ladders/open/surprises").json() == []
    assert "far from expected" not in client.get("/ladders/open/").text
