"""Writing to the current space's log."""

from tournaments.members.models import Change
from tournaments.players.models import Player

PEOPLE, MARKS, DEADLINES = Change.Kind.PEOPLE, Change.Kind.MARKS, Change.Kind.DEADLINES


def record(kind: Change.Kind, text: str, *, by: Player | None, about: Player | None = None) -> None:
    """Log a change. Call it in the transaction that makes the change.

    Name a person only through `about`, and a bot as `owner/name`: a deletion renames those.
    """
    Change.objects.create(kind=kind, text=text, actor=by, player=about)
