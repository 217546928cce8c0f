"""Writing to the current space's log."""

from collections.abc import Iterable

from tournaments.members.models import Change
from tournaments.players.models import Player

PEOPLE, MARKS, DEADLINES = Change.Kind.PEOPLE, Change.Kind.MARKS, Change.Kind.DEADLINES


def record(kind: Change.Kind, text: str, *, by: Player | None, about: Player | None = None) -> None:
    """Log a change. Call it in the transaction that makes the change.

    Name a person only through `about`, and a bot as `owner/name`: a deletion renames those.
    """
    Change.objects.create(kind=kind, text=text, actor=by, player=about)


def record_each(
    kind: Change.Kind, lines: Iterable[tuple[str, Player | None]], *, by: Player | None
) -> None:
    """Log many changes at once, each as its text and whom it is about."""
    Change.objects.bulk_create(
        Change(kind=kind, text=text, actor=by, player=about) for text, about in lines
    )
