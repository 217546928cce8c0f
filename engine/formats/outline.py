"""How many rounds and matches a set-up will have, known before the start."""

from collections import Counter, defaultdict

import msgspec

from .league import League
from .seating import even_tables, members
from .setup import Format, Setup
from .skeleton import skeleton
from .tables import Kind, Tournament


class RoundPreview(msgspec.Struct, frozen=True):
    round: int
    name: str
    matches: dict[int, int]  # seats at the table → matches of that size
    knockout: bool  # its matches may need up to MAX_EXTRA_DEALS more deals
    optional: bool = False  # the second final


class Preview(msgspec.Struct, frozen=True):
    """The rounds if nobody leaves. Withdrawals only make tables smaller or fewer."""

    rounds: tuple[RoundPreview, ...]
    least_rounds: int
    most_rounds: int
    least_matches: int
    most_matches: int


def preview(setup: Setup, entrants: int) -> Preview:
    """The rounds that a set-up will have. Raises SetupError if it is impossible."""
    league = League(Tournament(setup, entrants))
    sizes: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for table in league.tables:
        if table.kind == Kind.MATCH:
            sizes[table.round][len(table.entrants) + len(table.house)] += 1
    if setup.format == Format.SWISS:
        tables = members(even_tables(entrants, setup.table_size))
        for round in range(1, league.rounds + 1):
            sizes[round].update(len(table) for table in tables if len(table) > 1)
    rounds = [
        RoundPreview(round, f"Round {round}", dict(sizes[round]), knockout=False)
        for round in range(1, league.rounds + 1)
    ]
    places = skeleton(setup, entrants)
    for round in sorted({place.round for place in places}):
        due = [place for place in places if place.round == round and place.number]
        rounds.append(
            RoundPreview(
                league.rounds + round,
                " and ".join(dict.fromkeys(place.name for place in due)),
                dict(Counter(len(place.seats) for place in due)),
                knockout=True,
                optional=due[0].optional,
            )
        )
    certain = [round for round in rounds if not round.optional]
    return Preview(tuple(rounds), len(certain), len(rounds), _matches(certain), _matches(rounds))


def _matches(rounds: list[RoundPreview]) -> int:
    return sum(sum(round.matches.values()) for round in rounds)
