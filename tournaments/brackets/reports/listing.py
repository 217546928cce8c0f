"""Lists of tournaments."""

from dataclasses import dataclass

from tournaments.brackets.models import Tournament
from tournaments.brackets.running.controls import blocking_jobs
from tournaments.players.models import Visitor
from tournaments.spaces import rules

FEATURED = 4


@dataclass(frozen=True)
class Listed:
    tournament: Tournament
    needs_organiser: bool


def current(visitor: Visitor, most: int | None = None) -> list[Listed]:
    return [
        Listed(one, rules.SET_UP.allows(visitor) and bool(one.problem or blocking_jobs(one)))
        for one in Tournament.objects.current()[:most]
    ]


def past(most: int | None = None) -> list[Listed]:
    """The latest tournaments that are over, except those cancelled before their start."""
    over = Tournament.objects.seen_to_be_over().exclude(started_at=None)
    return [Listed(one, needs_organiser=False) for one in over.order_by("-started_at")[:most]]


def featured(visitor: Visitor) -> list[Listed]:
    """The tournaments that are running or to come, or else the latest."""
    return current(visitor, FEATURED) or past(1)
