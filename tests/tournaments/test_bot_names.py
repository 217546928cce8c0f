"""Every place that takes a bot's name reads it alike."""

import pytest
from django.test import Client

from tests.support.cast import GAME, active_version
from tournaments.brackets.entry.entries import find_bots
from tournaments.players.accounts import house_player
from tournaments.players.models import Token
from tournaments.tables.opponents import find_opponents


@pytest.mark.parametrize(
    "name", ["house:greedy", "house/greedy", "HOUSE:Greedy", "Owner/BOT", "owner:bot", "bot"]
)
def test_each_spelling_names_the_same_bot_everywhere(owner, name):
    own, greedy = active_version(owner), active_version(house_player(), "greedy")
    api = Client(headers={"Authorization": f"Bearer {Token.objects.issue(owner, 'test')}"})
    meant = greedy if "house" in name.lower() else own

    assert find_bots(GAME, [f" {name} "], owner.username) == [meant.bot]
    assert find_opponents(GAME, [f" {name} "], owner.username) == [meant]
    asked = {"game": GAME, "bot": "bot", "rival": name}
    match = api.post("/api/v1/challenges", asked, content_type="application/json").json()
    assert [seat["bot"] for seat in match["seats"]] == ["owner/bot", str(meant.bot)]
    listed = api.get("/api/v1/matches", {"bot": name, "status": "waiting"}).json()
    assert [one["id"] for one in listed["items"]] == [match["id"]]
