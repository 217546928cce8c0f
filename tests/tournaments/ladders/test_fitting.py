import subprocess
import sys
from datetime import timedelta

import pytest
from django.db.models import F

from engine.rating import fit as fitting
from tests.support.cast import active_version, finish, ladder_match
from tests.support.threads import all_at_once
from tests.tournaments.ladders.driving import board, play
from tournaments.ladders.fitting import refit, refit_if_due
from tournaments.ladders.lifecycle import close_ladder
from tournaments.ladders.models import Snapshot
from tournaments.players.accounts import house_player


@pytest.fixture
def during_the_fit(monkeypatch):
    """Has something happen, on another connection, after the rows are read."""
    real = fitting.fit

    def arrange(event):
        def fit(*arguments, **options):
            result = real(*arguments, **options)
            all_at_once(lambda _: event(), [None])
            return result

        monkeypatch.setattr(fitting, "fit", fit)

    return arrange


def test_the_fit_settles_on_the_elo_that_the_score_implies(long_ladder, owner, greedy):
    version = active_version(owner)
    finish(ladder_match(long_ladder, version, greedy), 760)  # 76% is 200 Elo
    refit_if_due(long_ladder)
    rating = version.ratings.get()
    assert rating.low < rating.elo == pytest.approx(1700, abs=2)
    assert (greedy.ratings.get().low, greedy.ratings.get().high) == (1500, 1500)


def test_a_result_is_recorded_during_a_fit_and_gets_another(
    transactional_db, ladder, owner, greedy, during_the_fit
):
    version = active_version(owner)
    match = ladder_match(ladder, version, greedy)
    during_the_fit(lambda: finish(match, 30))
    refit(ladder)
    assert version.ratings.get().matches == 1
    assert not ladder.row.get().is_fitted


def test_a_fit_from_before_the_final_is_not_stored(
    transactional_db, ladder, owner, greedy, during_the_fit
):
    version = active_version(owner)
    finish(ladder_match(ladder, version, greedy), 40)
    during_the_fit(lambda: close_ladder(ladder))
    refit(ladder)
    assert version.ratings.get().elo == 1500


def test_a_new_version_of_greedy_goes_on_anchoring_the_scale(long_ladder, owner, greedy, rng):
    version = active_version(owner)
    play(long_ladder, [version, greedy], rng, [1600, 1500])
    before = board(long_ladder)[version].rating.standing()
    upgraded = active_version(house_player(), "greedy")
    entries = board(long_ladder)
    assert entries[version].rating.standing() == before
    assert (entries[upgraded].rank, entries[upgraded].rating.margin) == (2, 0)
    play(long_ladder, [version, upgraded], rng, [1600, 1500])
    assert board(long_ladder)[upgraded].rating.elo == 1500
    assert long_ladder.pairs.get().games == 2000


def test_nobody_is_ranked_until_the_anchor_has_played(long_ladder, greedy, entrants, rng):
    first, second = entrants(2)
    play(long_ladder, [first, second], rng)
    entry = board(long_ladder)[first]
    assert entry.rank is None
    assert entry.rating.margin > 500
    play(long_ladder, [first, greedy], rng)
    assert board(long_ladder)[first].rank


def test_history_thins_out_as_a_version_plays_on(ladder, owner, greedy):
    version = active_version(owner)
    finish(ladder_match(ladder, version, greedy), 30)
    for matches in range(1, 2000, 40):
        version.ratings.update(matches=matches)
        refit(ladder)
    points = Snapshot.objects.filter(bot=version.bot)
    assert 10 < (count := points.count()) < 20

    version.ratings.update(noted_elo=F("elo") - 5)
    refit(ladder)
    assert points.count() == count
    version.ratings.update(noted_at=F("noted_at") - timedelta(hours=7))
    refit(ladder)
    assert points.count() == count + 1


def test_the_site_does_not_even_load_scipy():
    code = "import django, sys; django.setup(); import tournaments.urls; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "tournaments.ladders.api" in modules
    assert "scipy" not in modules
