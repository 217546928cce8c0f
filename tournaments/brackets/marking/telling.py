"""What pupils are told, and when: their marks, and later the deals."""

from django.db.models import QuerySet
from django.utils import timezone

from tournaments.brackets.models import Tournament
from tournaments.notices.models import Kind, Notice
from tournaments.notices.telling import tell
from tournaments.players.models import Player
from tournaments.spaces import rules


def tell_of_marks(tournament: Tournament, player_ids: list[int], *, is_change: bool) -> None:
    """Give a notice in place of any earlier one, if marks are released. It never has the mark."""
    if not tournament.released_at:
        return
    topic = f"mark {tournament.pk}"
    people: QuerySet[Player] = rules.members().filter(pk__in=player_ids)
    Notice.objects.filter(kind=Kind.MARK, topic=topic, player__in=player_ids).delete()
    text = f"Your mark for {tournament} {'has been looked at again' if is_change else 'is ready'}."
    tell(people, Kind.MARK, topic, text, tournament.reverse("own-mark", tournament.slug))


def tell_owner_of_change(tournament: Tournament, owner_id: int) -> None:
    if tournament.released_at:
        rows = tournament.participants.all()
        behind = [row.player_id for row in rows if row.owner_id == owner_id]
        tell_of_marks(tournament, behind, is_change=True)


def show_deals_if_safe(tournament: Tournament) -> None:
    """Show the seed and each pupil's replays, once marks are released and the last is marked."""
    is_awaited = tournament.released_at and not tournament.deals_shown_at
    if (
        is_awaited
        and not tournament.awaits_uploads
        and not tournament.attempts.unfinished().exists()
    ):
        tournament.deals_shown_at = timezone.now()
        tournament.log.create(text="Made the seed public, and showed pupils their replays.")
