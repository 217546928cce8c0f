"""Planning a tournament's next step from its stored tables."""

import msgspec

from .knockout import fill
from .league import League
from .places import Place
from .setup import Format
from .tables import Stage, Tournament, TournamentTable


class Plan(msgspec.Struct, frozen=True):
    """How to bring the stored tables up to date: delete `discard`, then store `new`."""

    round: int  # the round in progress, or the last one when finished
    discard: tuple[
        TournamentTable, ...
    ]  # stored tables that no longer stand; some may have been played
    new: tuple[TournamentTable, ...]  # one with the key of a discarded table replaces it
    finished: bool  # nothing is left to store or play


def plan(tournament: Tournament) -> Plan:
    """The next step. Ask after every result, withdrawal, disqualification and correction.

    Apply it in one transaction, and ask again until `new` is empty, since a round may hold no
    match. Then play the stored matches of `round` that have no result. While they are under way
    the plan is empty, so asking twice does no harm. Pairing a Swiss round of 1,000 takes seconds,
    so hold no lock while asking.
    """
    league = League(tournament)
    standing = all_tables(league, fill(tournament, league))
    stored = {table.key: table for table in tournament.tables}
    by_key = {table.key: table for table in standing}
    discard = tuple(table for table in tournament.tables if by_key.get(table.key) != table)
    missing = [table for table in standing if stored.get(table.key) != table]
    if league.awaits_pairing and not missing:
        missing = league.pair_next_round()
    open_rounds = [table.round for table in missing]
    open_rounds += [table.round for table in standing if not table.done]
    round = min(open_rounds) if open_rounds else max(table.round for table in standing)
    # A Swiss pairing cannot be made again, so its replacement is stored whatever its round.
    swiss = tournament.setup.format == Format.SWISS
    new = (t for t in missing if t.round == round or (swiss and t.stage == Stage.LEAGUE))
    return Plan(round, discard, tuple(new), finished=not open_rounds)


def all_tables(league: League, places: list[Place]) -> list[TournamentTable]:
    """Every table that results so far determine, stored or not."""
    return league.tables + [place.table for place in places if place.table]


def bracket(tournament: Tournament) -> list[Place]:
    """The knockout in order of play, filled in as far as results go; empty if there is none."""
    return fill(tournament, League(tournament))
