from collections import Counter
from itertools import islice
from random import Random
from statistics import median

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.rating.matchmaking import Candidate
from engine.rating.scale import CONFIRMING_GAMES, RANKED_GAMES, RANKED_MARGIN, UNKNOWN_ERROR
from engine.scheduling.planner import Field, plan
from tests.engine.rating.simulation import Ladder, by_strength

FOR_EVER = 10**6


def ranked(version, elo, error=8.0, **changes):
    games = round((347 / error) ** 2)
    return Candidate(version, version, elo, error, 2 * error, games, False)._replace(**changes)


def fresh(version, **changes):
    return Candidate(version, version, 1500, UNKNOWN_ERROR, 700, 0, True)._replace(**changes)


def choose(candidates, seats=2, count=1, seconds=None, seed=0):
    matches = plan([Field(0, candidates, seats, 25, anchor=0)], seconds or {}, Random(seed))
    return [match.versions for match in islice(matches, count)]


def first_tables(candidates, **options):
    return [choose(candidates, seed=seed, **options)[0] for seed in range(200)]


def seats_of(tables):
    return Counter(version for table in tables for version in table)


any_candidate = st.builds(
    Candidate,
    id=st.integers(0, 30),
    owner=st.none() | st.integers(1, 6),
    elo=st.floats(-9000, 9000),
    error=st.floats(0, 2000),
    margin=st.floats(0, 4000),
    games=st.integers(0, 10**7),
    provisional=st.booleans(),
    pending=st.integers(0, 2500),
    games_to_confirm=st.integers(0, 4000),
    start_seconds=st.floats(0, 10),
    game_seconds=st.floats(0, 100),
    previous_elo=st.none() | st.floats(-9000, 9000),
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(any_candidate, max_size=9, unique_by=lambda candidate: candidate.id),
    st.integers(2, 6),
    st.dictionaries(st.integers(1, 6), st.floats(0, 10**5)),
)
def test_tables_are_full_and_never_seat_one_player_twice(candidates, seats, seconds):
    owner = {candidate.id: candidate.owner for candidate in candidates}
    tables = choose(candidates, seats, count=4, seconds=seconds)
    for table in tables:
        players = [owner[version] for version in table if owner[version] is not None]
        assert len(table) == seats
        assert len(set(table)) >= 2
        assert len(players) == len(set(players))
    if len(candidates) > 1 and None in owner.values() and any(c.provisional for c in candidates):
        assert len(tables) == 4


@pytest.mark.parametrize("seats", range(2, 7))
def test_two_house_bots_fill_any_table(seats):
    tables = choose([fresh(0, owner=None), fresh(1, owner=None)], seats, count=5)
    assert [(len(table), set(table)) for table in tables] == [(seats, {0, 1})] * 5


def test_no_table_is_made_of_too_few_players_and_no_house():
    assert choose([fresh(1), fresh(2, owner=1)]) == []
    assert choose([fresh(1), fresh(2), fresh(3)], seats=4) == []


def test_the_house_repeats_only_when_players_run_out():
    tables = first_tables([fresh(0, owner=None), fresh(1), fresh(2), fresh(3)], seats=4)
    assert {frozenset(table) for table in tables} == {frozenset(range(4))}


def test_seat_order_is_shuffled():
    assert len(set(first_tables([fresh(1), fresh(2), fresh(3)], seats=3))) == 6


def test_unsure_neighbours_get_most_seats_but_also_meet_others():
    field = [ranked(version, 1300 + 60 * version, error=3.5) for version in range(8)]
    tables = first_tables([*field, ranked(8, 1542, error=3.5)])
    assert all({4, 8} & set(table) for table in tables)
    assert 40 < sum(set(table) == {4, 8} for table in tables) < 100
    assert len(seats_of(tables)) >= 5


def test_no_player_is_the_main_rival_of_a_new_version_however_many_bots_they_have():
    field = [ranked(version, 1470 + 10 * version) for version in range(8)]
    crowd = [ranked(version, 1500, owner=20) for version in range(20, 23)]
    new = ranked(9, 1500, error=25, provisional=True)
    seats = seats_of(table for table in first_tables([*field, *crowd, new]) if 9 in table)
    assert seats[20] + seats[21] + seats[22] < seats[9] / 5


def test_a_new_version_starts_among_the_neighbours_of_its_predecessor():
    field = [ranked(version, 1500 + 25 * version) for version in range(40)]
    (table,) = choose([*field, fresh(40, previous_elo=2250)])
    assert set(table) - {40} < set(range(27, 34))
    unlucky = fresh(40, previous_elo=2250, elo=1700, error=250, games=4)
    rivals = seats_of(table for table in first_tables([*field, unlucky]) if 40 in table)
    assert 26 < median(rival for rival in rivals.elements() if rival != 40) < 32


def test_pending_matches_count_as_played():
    assert choose([ranked(1, 1500), ranked(2, 1500)]) != []
    assert choose([ranked(1, 1500, pending=15_000), ranked(2, 1500, pending=15_000)]) == []


def test_a_restored_version_gets_just_the_matches_that_it_owes():
    field = [
        ranked(0, 1500, 2),
        ranked(1, 1700, 2),
        ranked(2, 1600, 2, games_to_confirm=250, pending=100),
    ]
    assert [2 in table for table in choose(field, count=10)] == [True] * 3


@pytest.mark.parametrize("seats", [2, 4])
def test_exactly_equal_bots_go_idle_and_wake_on_an_upload(seats):
    ladder = Ladder(by_strength([1500] * 5, seed=1), [None, 1, 2, 3], seats=seats)
    ladder.run(FOR_EVER)
    assert ladder.games < 50_000
    assert ladder.tables(1) == []
    ladder.enter(4, owner=4)
    assert all(4 in table for table in ladder.tables(3))


@pytest.mark.parametrize("seats", [2, 4])
def test_bots_far_above_and_below_all_others_get_their_ranks(seats):
    elos = [1500, -2000, 1600, 1700, 5000]
    ladder = Ladder(by_strength(elos, seed=2), [None, None, 2, 3, 4], seats=seats)
    ratings = ladder.run(FOR_EVER).ratings
    assert not any(rating.provisional for rating in ratings.values())
    assert sorted(ratings, key=lambda version: ratings[version].elo) == [1, 0, 2, 3, 4]
    assert ladder.games < 4 * RANKED_GAMES


@pytest.mark.parametrize("seats", [2, 4])
def test_two_alike_far_from_the_anchor_are_ranked_first_and_tied_to_it_afterwards(seats):
    ladder = Ladder(by_strength([1500, 1100, 1100], seed=6), [None, 1, 2], seats=seats)
    while any(version.provisional for version in ladder.versions.values()):
        ladder.run(ladder.games + 1)
        assert ladder.games < 1500
    assert ladder.run(FOR_EVER, refit_every=100).ratings[1].margin <= RANKED_MARGIN


def test_groups_that_never_met_are_joined():
    ladder = Ladder(by_strength([1500, 1400, 1900, 1800], seed=3), [None, 1, 2, 3])
    for table in [(0, 1), (2, 3)] * 100:
        ladder.record(table)
    assert ladder.refit().ratings[2].provisional
    assert ladder.run(FOR_EVER).told_apart(3, 0)


def test_the_luckiest_of_twenty_copies_gains_next_to_nothing_once_confirmed():
    gains = []
    for seed in range(6):
        ladder = Ladder(by_strength([1500] * 21, seed), [None] + [1] * 20, seed=seed)
        for copy in list(range(1, 21)) * 12:
            ladder.record((0, copy))
        elos = ladder.refit().elos
        luckiest = max(range(1, 21), key=elos.get)
        restored = ladder.versions[luckiest]._replace(games_to_confirm=CONFIRMING_GAMES)
        ladder.versions = {0: ladder.versions[0], luckiest: restored}
        confirmed = ladder.run(ladder.games + CONFIRMING_GAMES).elos[luckiest]
        gains.append((elos[luckiest] - 1500, confirmed - 1500))
    before, after = (sum(column) / 6 for column in zip(*gains, strict=True))
    assert before > 20
    assert after < 8
