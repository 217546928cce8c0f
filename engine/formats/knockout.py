"""Filling a bracket from results, and ranking by how far each entrant came."""

from collections.abc import Sequence
from math import inf

from msgspec.structs import replace

from .league import League
from .places import Origin, Place, Seat
from .records import counted_samples, finishing_order
from .skeleton import skeleton
from .tables import Side, Stage, Tournament, TournamentTable


def fill(tournament: Tournament, league: League) -> list[Place]:
    """The skeleton, with entrants, tables and winners as far as results go."""
    empty = skeleton(tournament.setup, tournament.entrants)
    if not empty:
        return []
    stored = {table.key: table for table in tournament.tables}
    orders: dict[tuple[Origin, str], Sequence[int] | None] = {
        (Origin.LEAGUE, group): league.qualified(group) for group in league.groups
    }
    orders[Origin.SEED, ""] = tournament.seeds

    def take(seat: Seat) -> Seat:
        order = orders.get((seat.origin, seat.source))
        if order is None:
            return seat
        entrant = order[seat.position - 1] if seat.position <= len(order) else None
        return replace(seat, decided=True, entrant=entrant)

    places: list[Place] = []
    for place in empty:
        if place.optional and _decides_the_title(places[-1], tournament):
            break
        seats = tuple(map(take, place.seats))
        place = replace(place, seats=seats, round=league.rounds + place.round)
        if all(seat.decided for seat in seats):
            table = tournament.stored_or_new(_table(place), stored.get(place.key))
            place = replace(place, table=table)
            if table.done:
                order = finishing_order(table, tournament.disqualified)
                orders[Origin.PLACE, place.key] = order
                place = replace(place, winners=tuple(order[: place.advance]))
        places.append(place)
    return places


def _table(place: Place) -> TournamentTable:
    return TournamentTable(
        key=place.key,
        round=place.round,
        name=place.name,
        stage=Stage.KNOCKOUT,
        deal_key=place.key,
        side=place.side,
        entrants=tuple(seat.entrant for seat in place.seats if seat.entrant),
        advance=place.advance,
    )


def _decides_the_title(final: Place, tournament: Tournament) -> bool:
    """Whether this grand final decides the title. It does, unless the unbeaten finalist lost it."""
    if final.table is None or not final.table.done:
        return False
    return final.seats[0].entrant not in finishing_order(final.table, tournament.disqualified)[1:]


def progress(tournament: Tournament, places: Sequence[Place]) -> dict[int, tuple[float, ...]]:
    """How far each entrant of the bracket came; more is better, and equals share a rank."""
    merits: dict[int, tuple[float, ...]] = {}
    for place in places:
        table = place.table if place.table and place.table.done else None
        for seed in (seat.entrant for seat in place.seats if seat.entrant):
            if table is None and tournament.plays_in(seed, place.round):
                merits[seed] = (place.depth if place.side == Side.THIRD_PLACE else inf, 0)
            elif seed in place.winners:
                merits[seed] = (place.depth, 2)
            else:
                merits[seed] = (place.depth, 0 if table and seed in table.entrants else -1)
        if table and place is places[-1]:
            # A final of more than two ranks its losers by score.
            for index, sample in counted_samples(table, tournament.disqualified).items():
                merits[table.entrants[index]] += (float(sample.mean),)
    return merits
