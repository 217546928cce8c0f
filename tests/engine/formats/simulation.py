"""Runs tournaments as the service does, with made-up results."""

from functools import cache

from msgspec.structs import replace

from engine.formats import Format, Kind, Result, Setup, Status, plan, standings

SINGLE = Setup(Format.SINGLE_ELIMINATION)
DOUBLE = Setup(Format.DOUBLE_ELIMINATION)


@cache
def always(*ranks):
    """The result of two deals in which every game ends with these ranks."""
    return Result.of([[ranks] * len(ranks)] * 2)


def by_strength(strength):
    """A judge under which the stronger always wins. House bots have strength 0."""

    def judge(table):
        seats = [strength(seed) for seed in table.entrants] + [0] * len(table.house)
        return always(*(1 + sum(other > own for other in seats) for own in seats))

    return judge


def by_luck(chance):
    """A judge who gives random results, with many ties."""
    return lambda table: always(*(chance.randint(1, 2) for _ in table.entrants + table.house))


better_seed_wins = by_strength(lambda seed: -seed)
always_tied = by_strength(lambda seed: 0)


def apply(tournament, step):
    lost = {table.key for table in step.discard}
    kept = tuple(table for table in tournament.tables if table.key not in lost)
    return replace(tournament, tables=kept + step.new)


def play_round(tournament, round, judge):
    tables = (
        replace(table, result=judge(table)) if table.round == round and not table.done else table
        for table in tournament.tables
    )
    return replace(tournament, tables=tuple(tables))


def run(tournament, judge=better_seed_wins, rounds=1000):
    """Play to the end, or to the end of round `rounds`."""
    for _ in range(1000):
        step = plan(tournament)
        if step.round > rounds:
            return tournament
        tournament = play_round(apply(tournament, step), step.round, judge)
        if step.finished:
            return tournament
    raise AssertionError("The tournament does not end")


def matches(tournament, round=None):
    return [
        table.entrants
        for table in tournament.tables
        if table.kind == Kind.MATCH and round in (None, table.round)
    ]


def ranks(tournament):
    return {row.seed: row.rank for row in standings(tournament)}


def rows(tournament):
    return {row.seed: row for row in standings(tournament)}


def champions(tournament):
    return [row.seed for row in standings(tournament) if row.status == Status.CHAMPION]
