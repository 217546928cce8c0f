"""Whose reviews go to the workers, and when."""

import pytest
from django.db.models.functions import Now

from arena_game import GAMES
from tests.support.cast import GAME
from tests.support.hosts import a_host
from tests.support.spaces import make_space
from tests.tournaments.reviews.playing import played, released, work
from tournaments.games.recording import record_games
from tournaments.jobs import shares
from tournaments.jobs.models import Host
from tournaments.matches.models import Match
from tournaments.reviews import turns
from tournaments.reviews.asking import ask
from tournaments.reviews.models import Review
from tournaments.reviews.subjects import MatchGame, VersionGames
from tournaments.spaces.current import within


@pytest.fixture(autouse=True)
def one_at_a_time(monkeypatch):
    monkeypatch.setattr(turns, "BATCH", 1)


def occupy_the_worker(match):
    """Have a match wait in the queue, so that no worker is free."""
    return Match.objects.schedule(match, [each.version_id for each in match.seats.all()], queue="x")


def finish(reviews, seconds=0):
    rows = Review._base_manager.filter(pk__in=[each.pk for each in reviews])
    rows.update(status="done", seconds=seconds, finished_at=Now(), due_at=Now())


@pytest.mark.sqlite_only
def test_the_owner_pays_and_whoever_has_had_least_goes_next(owner, rival, own, rivals, match):
    ask(VersionGames(own, owner, 2, games=1))
    work()
    assert set(shares.used_by_players()) == {owner.pk}
    played(own, rivals)
    ask(VersionGames(own, owner, 2, games=2))
    ask(MatchGame.find(owner, match.pk, 0, 1))
    ask(VersionGames(rivals, rival, 2, games=1))
    order = []
    while batch := released():
        assert released() == batch  # no more go while these wait
        order += [(each.payer, each.sample_of) for each in batch]
        finish(batch)
    assert order == [(rival, rivals), (owner, None), (owner, own)]


def test_while_matches_wait_reviews_get_half_the_time_and_a_heavy_user_less(owner, own, match):
    occupy_the_worker(match)
    ask(VersionGames(own, owner, 2))
    finish(released(), seconds=16)
    assert released() == []
    Review.objects.update(seconds=2)
    shares.charge(owner.pk, 1000)
    shares.note_demand({match.space_id: True})
    assert released() == []
    shares.note_demand({match.space_id: False})
    assert len(released()) == 1


@pytest.mark.sqlite_only
def test_they_wait_for_their_spaces_turn_and_for_its_tournament(owner, own, match):
    waiting = occupy_the_worker(match)
    other = make_space("other")
    shares.note_demand({other.pk: True})
    shares.charge(None, 60)
    ask(VersionGames(own, owner, 2))
    assert released() == []
    with within(other):
        shares.charge(None, 120)
    of_a_round = occupy_the_worker(match)
    Match.objects.filter(pk=of_a_round.pk).update(queue="tournaments", released_at=None)
    assert released() == []
    Match.objects.filter(pk=waiting.pk).cancel()  # a free worker takes them in any case
    assert len(released()) == 1


@pytest.mark.sqlite_only
def test_they_wait_for_a_host_that_has_the_game(owner, own, match):
    record_games()
    a_host(python=[])
    ask(VersionGames(own, owner, 2))
    assert released() == []
    Host.objects.update(games={GAME: GAMES[GAME].digest})
    assert len(released()) == 1
