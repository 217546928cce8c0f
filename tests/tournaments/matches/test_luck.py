"""Luck in the matches of ladders and challenges, with real bots in the real sandbox."""

import re
import time

import pytest

from arena_game import GAMES
from engine.luck.meter import LuckMeter
from engine.rating.tally import PairTally
from engine.scheduling.shares import HOUSE
from tests.engine.luck.dice import add_dice, weights_by_hand
from tests.engine.luck.dice_matches import BANKS_AT, BROKEN_FEATURES
from tests.support.cast import active_version, ladder_match
from tests.tournaments.ladders.driving import board, words
from tournaments.challenges.challenging import challenge
from tournaments.challenges.tasks import play_challenge
from tournaments.jobs import shares
from tournaments.ladders.ledger import unrate_match
from tournaments.ladders.models import Ladder
from tournaments.ladders.tasks import play_ladder_match
from tournaments.matches.models import Match

SLOW, QUICK = 1, 0.002  # seconds a game


@pytest.fixture
def features():
    return {}


@pytest.fixture
def versions(add_game, features, owner, rival):
    add_dice(add_game, **features)
    bots = [(owner, BANKS_AT % 7), (rival, BANKS_AT % 16)]
    return [active_version(player, code=code, game="dice") for player, code in bots]


@pytest.fixture
def dice(versions):
    return Ladder.objects.create(slug="dice", game="dice", deals=3, move_ms=5000)


def played(ladder, versions, seconds=SLOW, deals=3):
    match = ladder_match(ladder, *versions)
    ladder.ratings.update(error=20)
    row = Match.objects.filter(pk=match.pk)
    row.update(deals=deals, expected_seconds=seconds * 2 * deals)
    play_ladder_match(match.pk)
    return row.get(status="done")


def rows(ladder):
    return sorted(PairTally(*row) for row in ladder.pairs.values_list(*PairTally._fields))


def test_only_slow_bots_are_adjusted_and_a_void_leaves_no_trace(dice, versions):
    quick, lone = played(dice, versions, QUICK), played(dice, versions, deals=1)
    assert (quick.read_tally().adjusted, quick.records.read_luck()) == (None, None)
    adjusted, raw = before = rows(dice)
    assert (raw.games, raw.adjusted, adjusted.games, adjusted.adjusted) == (6, False, 2, True)
    assert adjusted.luck != 0
    assert adjusted.points + adjusted.luck == lone.read_tally().points[0][1]

    longer = played(dice, versions)
    assert board(dice)[versions[0]].rating.games == 14
    unrate_match(longer)
    assert rows(dice) == before


@pytest.mark.sqlite_only
def test_measuring_is_charged_but_is_not_the_matchs_time(dice, versions, monkeypatch):
    monkeypatch.setattr(LuckMeter, "luck", lambda *_: time.sleep(0.3))
    seconds = played(dice, versions, deals=1).seconds
    assert shares.used_by_players()[HOUSE] > 0.9 * (seconds + 0.3)


@pytest.mark.sqlite_only
def test_pages_and_api_show_both_scores_whatever_the_evaluator_becomes(dice, versions, client):
    match = played(dice, versions)
    (GAMES["dice"].folder / "evaluator.npz").write_bytes(weights_by_hand()[:-1])
    seats = client.get(f"/api/v1/matches/{match.pk}").json()["seats"]
    assert [seat["adjusted"] for seat in seats] == match.read_tally().adjusted.scores()
    assert client.get("/api/v1/matches").json()["items"][0]["seats"] == seats

    lucky = max(seats, key=lambda seat: seat["score"] - seat["adjusted"])
    page = words(client.get(match.get_absolute_url()))
    assert f"Luck helped {lucky['bot']}" in page
    assert f"It scored {lucky['score']:.1%}" in page
    assert f"would have scored about {lucky['adjusted']:.1%}" in page
    assert f"{lucky['adjusted']:.0%} without luck" in words(client.get("/matches/"))
    assert "Luck gave" in words(client.get(f"/matches/{match.pk}/games/1/0/"))

    grid = client.get(match.get_absolute_url(), {"luck": 1, "follow": "B"}).text
    by_game = [int(n.replace("−", "-")) for n in re.findall(r"with luck of (\S+?)\"", grid)]
    second = sorted(seats, key=lambda seat: -seat["score"])[1]
    assert sum(by_game) / 600 == pytest.approx(second["score"] - second["adjusted"], abs=0.005)


@pytest.mark.sqlite_only
def test_a_challenge_is_adjusted_however_quick_its_bots_are(dice, versions, owner):
    match = challenge(owner, *versions)
    Match.objects.filter(pk=match.pk).update(deals=4, expected_seconds=QUICK)
    play_challenge(match.pk)
    seat = Match.objects.get(pk=match.pk).seats.first()
    assert seat.adjusted != seat.score
    assert seat.luck == seat.score - seat.adjusted


@pytest.mark.sqlite_only
@pytest.mark.parametrize("features", [{"features": BROKEN_FEATURES}])
def test_an_evaluator_that_fails_blames_no_bot_and_loses_no_match(dice, versions, caplog):
    match = played(dice, versions)
    assert [(seat.faults, seat.adjusted) for seat in match.seats.all()] == [({}, None)] * 2
    assert [(row.games, row.adjusted) for row in rows(dice)] == [(6, False)]
    assert "oops" in caplog.text
