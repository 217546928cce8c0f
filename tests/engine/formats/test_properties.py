"""What holds for every format, table size and field of 2 to 33 entrants."""

from collections import Counter
from random import Random

import msgspec
import pytest
from msgspec.structs import replace

from engine.formats import (
    Format,
    Kind,
    Ranking,
    Setup,
    Status,
    Tournament,
    bracket,
    cross_table,
    group_tables,
    plan,
    preview,
    standings,
)

from .simulation import apply, by_luck, by_strength, champions, play_round, run

FIELDS = range(2, 34)
SHAPES = [
    *(
        (name, size)
        for name in ("round-robin", "swiss", "single", "gauntlet", "groups", "swiss-knockout")
        for size in range(2, 7)
    ),
    ("double", 2),
]


def fields_for(size):
    """Large fields take most of the time, so the table sizes share them out."""
    return [n for n in FIELDS if n <= 17 or size == 2 or n % 4 == size % 4]


def some_setup(name, size, entrants, chance):
    groups = chance.randint(1, min(entrants // 2, 5))
    groups = max(groups, entrants // 10)
    qualifiers = groups * chance.randint(2 if groups == 1 else 1, min(8, entrants // groups))
    starters = entrants if name == "single" else qualifiers
    setup = Setup(
        Format.SINGLE_ELIMINATION,
        size,
        repeats=chance.randint(1, 2) if entrants < 10 else 1,
        ranking=chance.choice(list(Ranking)),
        advance=chance.randint(1, size // 2),
        third_place=size == 2 and starters >= 4 and chance.random() < 0.5,
    )
    if size == 2 and chance.random() < 0.5:
        setup = replace(setup, knockout=Format.DOUBLE_ELIMINATION)
    changes = {
        "single": {},
        "double": {"format": Format.DOUBLE_ELIMINATION},
        "round-robin": {"format": Format.ROUND_ROBIN},
        "swiss": {"format": Format.SWISS},
        "gauntlet": {"format": Format.GAUNTLET, "house_bots": 2},
        "groups": {"format": Format.ROUND_ROBIN, "groups": groups, "qualifiers": qualifiers},
        "swiss-knockout": {"format": Format.SWISS, "qualifiers": qualifiers},
    }
    return replace(setup, **changes[name])


def assert_well_formed(tournament):
    tables = tournament.tables
    seated = Counter((t.round, seed) for t in tables for seed in t.entrants + t.absent)
    assert max(seated.values(), default=1) == 1
    assert len({table.key for table in tables}) == len(tables)
    assert all(len(t.entrants) + len(t.house) <= tournament.setup.table_size for t in tables)
    assert all(table.done for table in tables)
    rounds = {table.round for table in tables}
    assert rounds == set(range(1, len(rounds) + 1))

    rows = standings(tournament)
    assert sorted(row.seed for row in rows) == list(tournament.seeds)
    assert {row.seed for row in rows if row.rank is None} == set(tournament.disqualified)
    ranks = [row.rank for row in rows if row.rank]
    assert ranks == sorted(ranks)
    if champions(tournament):
        assert all(rank == 1 + ranks.index(rank) for rank in ranks)
    assert all(row.status not in (Status.PLAYING, Status.ELIMINATED) for row in rows)
    assert all((row.rank == 1) == (row.status == Status.CHAMPION) for row in rows)
    if not tournament.setup.knockout_format:
        stayed = set(tournament.seeds) - {*tournament.withdrawn, *tournament.disqualified}
        assert bool(champions(tournament)) == bool(stayed)
    assert all(row.played == row.won + row.drawn + row.lost for row in rows)
    assert all(row.low - 1e-9 <= row.score <= row.high + 1e-9 for row in rows if row.played)


@pytest.mark.parametrize(("name", "size"), SHAPES)
def test_the_strongest_is_champion_after_the_matches_that_the_preview_promised(name, size):
    for entrants in fields_for(size):
        chance = Random(f"{name} {size} {entrants}")
        setup = some_setup(name, size, entrants, chance)
        strongest, *others = chance.sample(range(1, entrants + 1), entrants)
        # Only the strongest beats the house bots.
        strength = {strongest: 1} | {seed: -index for index, seed in enumerate(others)}
        ended = run(Tournament(setup, entrants), by_strength(strength.get))

        assert_well_formed(ended)
        assert champions(ended) == [strongest]
        expected = preview(setup, entrants)
        played = [table for table in ended.tables if table.kind == Kind.MATCH]
        assert len(played) == expected.least_matches
        assert plan(ended).round == expected.least_rounds
        assert Counter((t.round, len(t.entrants + t.house)) for t in played) == {
            (round.round, seats): count
            for round in expected.rounds[: expected.least_rounds]
            for seats, count in round.matches.items()
        }


def upset(tournament, round, chance):
    """A withdrawal, a disqualification or a replay."""
    seed = chance.choice(tournament.seeds)
    played = [table for table in tournament.tables if table.result]
    what = chance.choice(["withdrawn", "disqualified", "replay"])
    if what != "replay":
        return replace(tournament, **{what: {seed: round} | getattr(tournament, what)})
    if not played:
        return tournament
    table = chance.choice(played)
    return tournament.with_result(table.key, chance.choice([None, by_luck(chance)(table)]))


@pytest.mark.parametrize(("name", "size"), SHAPES)
def test_it_ends_in_good_order_despite_ties_departures_and_replays(name, size):
    for entrants in fields_for(size):
        chance = Random(f"rough {name} {size} {entrants}")
        setup = some_setup(name, size, entrants, chance)
        expected = preview(setup, entrants)
        judge = by_luck(chance)
        tournament = Tournament(setup, entrants)
        for round in sorted(chance.choices(range(expected.most_rounds + 1), k=3)):
            tournament = run(tournament, judge, rounds=round)
            step = plan(tournament)
            tournament = upset(apply(tournament, step), step.round, chance)
            step = plan(tournament)
            tournament = apply(tournament, step)
            due = [t for t in tournament.tables if t.round == step.round and not t.done]
            assert not any(
                not tournament.plays_in(seed, step.round)
                for table in due
                for seed in table.entrants
                # The first stage is closed to a disqualification during the knockout.
                if table.advance or tournament.disqualified.get(seed, 0) <= step.round
            )
            tournament = play_round(tournament, step.round, judge)
        ended = run(tournament, judge)

        assert_well_formed(ended)
        assert expected.least_rounds <= plan(ended).round <= expected.most_rounds
        assert sum(table.kind == Kind.MATCH for table in ended.tables) <= expected.most_matches
        assert plan(ended).discard == ()


@pytest.mark.parametrize("how", ["withdrawn", "disqualified"])
@pytest.mark.parametrize(("name", "size"), [shape for shape in SHAPES if shape[1] in (2, 4)])
def test_it_ends_without_a_champion_when_everyone_leaves(name, size, how):
    for entrants, round in [(2, 1), (9, 1), (9, 2)]:
        setup = some_setup(name, size, entrants, Random(entrants))
        tournament = run(Tournament(setup, entrants), rounds=round - 1)
        ended = run(replace(tournament, **{how: dict.fromkeys(tournament.seeds, round)}))
        assert_well_formed(ended)
        assert champions(ended) == []
        assert all(table.round < round for table in ended.tables if table.result)


@pytest.mark.parametrize(("name", "size"), [shape for shape in SHAPES if shape[1] in (2, 5)])
def test_held_back_results_show_nowhere(name, size):
    setup = some_setup(name, size, 11, Random(1))
    shown = run(Tournament(setup, 11), by_luck(Random(2)), rounds=1)
    ended = run(shown, by_luck(Random(3)))
    for page in standings, group_tables, cross_table, bracket:
        assert page(ended.through(1)) == page(shown)
        assert page(ended.through(0)) == page(Tournament(setup, 11))


@pytest.mark.parametrize(("name", "size"), [shape for shape in SHAPES if shape[1] in (2, 3)])
def test_a_tournament_survives_json(name, size):
    setup = some_setup(name, size, 7, Random(1))
    ended = run(Tournament(setup, 7, withdrawn={3: 2}), by_luck(Random(1)))
    loaded = msgspec.json.decode(msgspec.json.encode(ended), type=Tournament)
    assert loaded == ended
    assert plan(loaded).finished
