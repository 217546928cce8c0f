"""The part of a mark that comes from the place in another tournament."""

from typing import NamedTuple

from engine import formats
from tournaments.brackets.marking.scheme import DIGITS
from tournaments.brackets.models import Status, Tournament
from tournaments.brackets.running.state import seeded, whole_state


class Place(NamedTuple):
    rank: int
    among: int
    mark: float


def places_in(tournament: Tournament) -> dict[int, Place] | None:
    """Each person's place, by their id. None until that tournament's result is public.

    The first gets the whole part and the last none, in equal steps.
    """
    source = tournament.place_in
    if source is None or source.status == Status.CANCELLED:
        return {}
    if source.public_status != Status.FINISHED:
        return None
    entrants, by_owner = seeded(source), {}
    among = len(entrants)
    for row in reversed(formats.standings(whole_state(source))):  # so an owner's best stays
        if row.rank:
            mark = (tournament.place_mark or 0) * (among - row.rank) / (among - 1)
            owner_id = entrants[row.seed - 1].bot.owner_id
            by_owner[owner_id] = Place(row.rank, among, round(mark, DIGITS))
    people = source.participants.all()
    return {one.player_id: by_owner[one.owner_id] for one in people if one.owner_id in by_owner}
