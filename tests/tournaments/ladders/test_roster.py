"""Nobody gains a rank by uploading, renaming or going back."""

import pytest

from tests.support.cast import GAME, active_version, finish, ladder_match
from tests.tournaments.ladders.driving import board, play, tend
from tournaments.jobs.models import JobStatus
from tournaments.ladders.reactivation import reactivate
from tournaments.submissions.models import Version, VersionStatus

CODE = "# one and the same program"


def test_a_bot_has_one_row_and_only_a_sure_one_has_a_rank(long_ladder, owner, rival, greedy, rng):
    play(long_ladder, [active_version(owner), greedy], rng)
    steady, untried = active_version(owner), active_version(rival)
    play(long_ladder, [steady, greedy], rng, [1570, 1500])
    ranks = {version: entry.rank for version, entry in board(long_ladder).items()}
    assert ranks == {steady: 1, greedy: 2, untried: None}


def test_going_back_to_the_luckiest_of_twenty_near_copies_gains_no_rank(
    long_ladder, owner, rival, greedy
):
    better = active_version(rival)
    finish(ladder_match(long_ladder, better, greedy), 515)
    for luck in range(-27, 31, 3):  # the best of 20 is two standard errors up
        luckiest = active_version(owner)
        finish(ladder_match(long_ladder, luckiest, greedy), 500 + luck)
    assert board(long_ladder)[luckiest].rank == 1
    active_version(owner)
    board(long_ladder)

    reactivate(Version.objects.get(pk=luckiest.pk), owner)
    for _ in range(4):
        assert board(long_ladder)[luckiest].rank is None
        finish(ladder_match(long_ladder, luckiest, greedy), 500)
    assert [board(long_ladder)[version].rank for version in (better, luckiest)] == [1, 2]


def test_going_back_and_forth_starts_the_confirmation_again(long_ladder, owner, greedy, rng):
    first = active_version(owner)
    play(long_ladder, [first, greedy], rng)
    for _ in range(2):
        second = active_version(owner, code=CODE)
        assert first not in board(long_ladder)
        reactivate(Version.objects.get(pk=first.pk), owner)
        assert first.ratings.get().games_to_confirm == 4000
        play(long_ladder, [first, greedy], rng)
        assert (first.ratings.get().games_to_confirm, board(long_ladder)[first].rank) == (
            3000,
            None,
        )
    assert second.ratings.get().games_to_confirm == 0  # it has no luck to keep


def test_the_same_content_again_changes_nothing(long_ladder, owner, greedy, rng):
    version = active_version(owner, code=CODE)
    play(long_ladder, [version, greedy], rng)
    before = board(long_ladder)[version]
    assert active_version(owner, code=CODE) == version
    assert board(long_ladder)[version].rank == before.rank is not None


def test_a_copy_under_a_new_name_shares_one_record_and_one_place(long_ladder, owner, greedy, rng):
    first = active_version(owner, "first", CODE)
    play(long_ladder, [first, greedy], rng, [1600, 1500])
    copy = active_version(owner, "copy", CODE)
    play(long_ladder, [copy, greedy], rng, [1600, 1500])
    entries = board(long_ladder)
    assert entries[copy].rating.standing() == entries[first].rating.standing()
    assert entries[copy].rating.games == 2000
    assert [entry.rank for entry in entries.values()] == [1, 1, 2]


def test_a_bot_that_is_made_again_keeps_its_results_and_must_confirm_them(
    long_ladder, owner, greedy
):
    first = active_version(owner, "first", CODE)
    finish(ladder_match(long_ladder, first, greedy), 400)
    elo = board(long_ladder)[first].rating.elo
    first.bot.versions.update(status=VersionStatus.RETIRED)
    assert list(board(long_ladder)) == [greedy]
    again = active_version(owner, "again", CODE)
    entry = board(long_ladder)[again]
    assert (entry.rank, entry.rating.elo) == (None, pytest.approx(elo))


def test_two_players_with_the_same_starter_are_rated_apart(long_ladder, owner, rival, greedy, rng):
    mine, theirs = active_version(owner, code=CODE), active_version(rival, code=CODE)
    play(long_ladder, [mine, greedy], rng)
    assert board(long_ladder)[theirs].rating.games == 0


def test_matches_that_wait_for_a_replaced_version_are_dropped(long_ladder, owner, greedy, rng):
    old = active_version(owner)
    tend(rng)
    new = active_version(owner)
    tend(rng)
    assert {seat.match.status for seat in old.seats.all()} == {JobStatus.CANCELLED}
    assert {seat.match.status for seat in new.seats.all()} == {JobStatus.WAITING}


@pytest.mark.parametrize("address", ["/{}/v1/go-back/", "/api/v1/{}/versions/1/go-back"])
def test_only_its_owner_takes_a_bot_back(long_ladder, owner, rival, staff, client_of, address):
    first, _ = active_version(owner), active_version(owner)
    address = address.format(f"bots/{GAME}/owner/bot")
    assert [client_of(player).post(address).status_code for player in (rival, staff)] == [403, 403]
    assert first not in board(long_ladder)
    client_of(owner).post(address)
    assert first in board(long_ladder)
    assert "Version 1 is active" in client_of(owner).post(address, follow=True).text
