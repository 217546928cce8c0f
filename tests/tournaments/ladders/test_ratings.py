import pytest

from tests.support.cast import active_version, finish, ladder_match
from tests.support.threads import all_at_once
from tournaments.ladders.leaderboard import leaderboard
from tournaments.ladders.settling import settle, settle_if_due
from tournaments.players.accounts import house_player


@pytest.fixture
def greedy(db):
    return active_version(house_player(), "greedy")


def test_a_match_moves_elo_at_once_and_leaves_a_ledger_row(ladder, owner, greedy):
    version = active_version(owner)
    match = finish(ladder_match(ladder, version, greedy), first_wins=35)
    rating = version.ratings.get()
    change = match.rating_changes.get(rating=rating)
    assert change.before == 1500 < change.after == rating.elo
    assert (rating.matches, rating.games) == (1, 50)
    assert greedy.ratings.get().elo == 1500


def test_the_fit_settles_on_the_elo_that_the_score_implies(ladder, owner, greedy):
    version = active_version(owner)
    for wins in [36, 40] * 10:  # 76% is 200 Elo
        finish(ladder_match(ladder, version, greedy), wins)
    settle_if_due(ladder)
    rating = version.ratings.get()
    assert rating.low < rating.elo == pytest.approx(1700, abs=2)
    assert (greedy.ratings.get().low, greedy.ratings.get().high) == (1500, 1500)


def test_fifty_results_at_once_equal_a_recomputation(transactional_db, ladder, owner, greedy):
    version = active_version(owner)
    matches = [ladder_match(ladder, version, greedy) for _ in range(50)]
    all_at_once(lambda match: finish(match, first_wins=30), matches)
    assert ladder.pairs.values_list("games", "points").get() == (2500, 2 * 50 * 20)
    changes = list(version.ratings.get().changes.order_by("pk"))
    assert len(changes) == version.ratings.get().matches == 50
    assert [change.before for change in changes[1:]] == [change.after for change in changes[:-1]]


def test_the_leaderboard_has_active_versions_and_ranks_only_the_sure(ladder, owner, rival, greedy):
    retired = active_version(owner)
    finish(ladder_match(ladder, retired, greedy), 50)
    steady, lucky = active_version(owner), active_version(rival)
    for _ in range(40):
        finish(ladder_match(ladder, steady, greedy), 30)
    finish(ladder_match(ladder, lucky, greedy), 40)
    settle(ladder)
    board = [(entry.rank, entry.rating.version) for entry in leaderboard(ladder)]
    assert board == [(None, lucky), (1, steady), (2, greedy)]
