"""A backup that the first release made opens whole, as the first space.

That release's own code made both files: the backup of its access test's arena, and what its API
then answered to the player `staff`.
"""

import json
import math
import shutil
from pathlib import Path

import pytest

from engine.rating.scale import ELO_PER_LOGIT
from tests.support.cast import finish, ladder_match
from tournaments.backup import restore
from tournaments.ladders.fitting import refit
from tournaments.ladders.models import Ladder
from tournaments.organising import making
from tournaments.players.models import Player
from tournaments.spaces.models import Space

pytestmark = pytest.mark.django_db(transaction=True)

BACKUP = Path(__file__).with_name("first-release.backup")


def cut_to(new, old):
    """The new answer without the fields that have been added since."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {name: cut_to(new[name], old[name]) for name in old if name in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(cut_to, new, old))
    return new


def test_it_opens_whole_and_goes_on(file, client_of):
    restore(shutil.copy(BACKUP, file), replace=True, save_first=False)  # once, as it takes seconds
    client = client_of(Player.objects.get(username="staff"))
    assert_its_api_answers_as_before(client)
    assert_its_ladder_goes_on_from_its_results()
    assert_more_spaces_can_be_made(client)


def assert_its_api_answers_as_before(client):
    for address, old in json.loads(BACKUP.with_suffix(".json").read_text()).items():
        assert cut_to(client.get(address).json(), old) == old, address
    assert client.get("/tournaments/done/").status_code == 200


def assert_more_spaces_can_be_made(client):
    first = Space.objects.get()
    assert (first.is_first, first.is_public, first.games) == (True, True, None)
    making.make(Space(slug="next", name="Next", games=["cheeky-monkey"]))
    assert client.get("/api/v1/spaces/next/tournaments/done").status_code == 404


def assert_its_ladder_goes_on_from_its_results():
    ladder = Ladder.objects.get(slug="cheeky-monkey")
    winner, loser = ladder.ratings.active().filter(games=50).order_by("-elo")
    assert (winner.games_won, loser.games_won) == (30, 20)

    finish(ladder_match(ladder, winner.version, loser.version), 40)
    refit(ladder)
    winner, loser = ladder.ratings.filter(pk__in=[winner.pk, loser.pk]).order_by("-elo")
    assert (winner.games, winner.score) == (100, 0.7)
    assert winner.elo - loser.elo == pytest.approx(ELO_PER_LOGIT * math.log(70 / 30), abs=4)
