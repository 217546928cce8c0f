"""What an earlier release stored by matches, and without paces, goes on by games."""

from importlib import import_module

import pytest
from django.apps import apps

from tests.support.cast import active_version, finish, ladder_match
from tournaments.ladders.paces import paces_of
from tournaments.matches.models import Match


def migration(app, name):
    return import_module(f"tournaments.{app}.migrations.{name}")


def test_counts_of_matches_become_counts_of_games(four_seats, owner, greedy):
    ladder_match(four_seats, active_version(owner), greedy)
    four_seats.row.update(final_games=60, final_played=7)
    four_seats.ratings.update(games_to_confirm=3, pace=50)
    migration("ladders", "0010_matches_to_games").count_games(apps, None)
    assert four_seats.row.values_list("final_games", "final_played").get() == (6000, 700)
    assert set(four_seats.ratings.values_list("games_to_confirm", "pace")) == {(300, 0.5)}


def test_a_version_is_timed_by_its_last_match_and_a_waiting_match_is_still_sent(
    ladder, owner, greedy
):
    version = active_version(owner)
    for seconds in (5, 37.5):
        finish(ladder_match(ladder, version, greedy), 25, seconds={version.pk: seconds})
    waiting = ladder_match(ladder, version, greedy)
    Match.objects.update(released_at=None, decisions=7500)
    ladder.ratings.update(pace=0)

    old = migration("matches", "0008_turns_and_timings")
    old.release_unfinished_matches(apps, None)
    old.time_versions_by_their_last_match(apps, None)
    assert list(Match.objects.released()) == [waiting]
    assert paces_of([version.pk], ladder, 2)[version.pk].game == pytest.approx(0.75, rel=0.01)
