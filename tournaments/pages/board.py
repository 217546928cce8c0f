"""The top of a space's home page: announcements, deadlines and the organiser's rules."""

from dataclasses import dataclass
from datetime import datetime

from django.http import HttpRequest
from ninja import Field, Router, Schema

from tournaments.brackets.entry import deadlines
from tournaments.brackets.entry.deadlines import Deadline
from tournaments.notices.announcing import rules_text
from tournaments.notices.models import Announcement
from tournaments.players.authentication import ANYONE
from tournaments.players.models import Visitor
from tournaments.spaces.current import current_space

router = Router(tags=["notices"], auth=ANYONE)

NEWEST_ANNOUNCEMENTS = 3


@dataclass(frozen=True)
class Board:
    announcements: list[Announcement]
    deadlines: list[Deadline]
    rules: str


def board_for(visitor: Visitor) -> Board | None:
    """None in the first space, which keeps the arena's welcome until an organiser writes."""
    announcements, rules = list(Announcement.objects.all()[:NEWEST_ANNOUNCEMENTS]), rules_text()
    if current_space().is_first and not (announcements or rules):
        return None
    return Board(announcements, deadlines.coming(visitor), rules)


class DeadlineOut(Schema):
    tournament: str = Field(alias="tournament.slug")
    name: str = Field(alias="tournament.name")
    at: datetime
    extended: bool = Field(alias="is_extended", description="Whether it is your own extension.")


@router.get("deadlines", response=list[DeadlineOut], summary="List your coming deadlines")
def coming_deadlines(request: HttpRequest) -> list[Deadline]:
    return deadlines.coming(request.user)
