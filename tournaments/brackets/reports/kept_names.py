"""Keeping a pupil's name beside their marks for a while after their account is deleted.

The teacher gets time to export the marks. An organiser can erase the name sooner.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import QuerySet
from django.utils import timezone

from tournaments.brackets.models import Absence, EnteredClass, Participant, Tournament
from tournaments.brackets.models.tournament import NOT_STARTED
from tournaments.members.models import RosterEntry
from tournaments.players.models import Player

KEPT_DAYS = 90
KEPT_FIELDS = ["kept_name", "kept_student_id", "kept_until"]


@dataclass(frozen=True)
class Kept:
    tournaments: list[Tournament]
    until: datetime
    days: int = KEPT_DAYS


def kept_on_deletion(player: Player) -> Kept | None:
    """What `keep_name` would keep, for the page that asks."""
    tournaments = [row.tournament for row in _rows_as_a_pupil(player)]
    return Kept(tournaments, _end()) if tournaments else None


def keep_name(player: Player) -> None:
    """Keep a pupil's name beside their marks.

    Call it in the transaction that erases the player, while they still have their classes.
    """
    rows = _rows_as_a_pupil(player)
    entries = {entry.space_id: entry for entry in RosterEntry.objects.filter(player=player)}
    for row in rows:
        row.pk, row.kept_until, row.kept_name = None, _end(), player.username
        if entry := entries.get(row.tournament.space_id):
            row.kept_name, row.kept_student_id = entry.real_name or row.kept_name, entry.student_id
    Participant.objects.bulk_create(
        rows,
        update_conflicts=True,
        unique_fields=["tournament", "player"],
        update_fields=KEPT_FIELDS,
    )


def erase_names(tournament: Tournament, organiser: Player) -> None:
    with tournament.changing():
        if count := _erase(tournament.participants.exclude(kept_until=None)):
            text = f"Erased the names of deleted accounts: {count}."
            tournament.log.create(actor=organiser, text=text)


def erase_expired_names() -> None:
    _erase(Participant.objects.filter(kept_until__lte=timezone.now()))


def _rows_as_a_pupil(player: Player) -> list[Participant]:
    """The player's Participant rows, made where need be for tournaments of their classes."""
    coming = EnteredClass.objects.filter(
        class_list__players=player, tournament__status__in=NOT_STARTED
    )
    rows: dict[int, Participant] = {}
    for entry in coming.select_related("tournament", "class_list"):
        new = Participant(tournament=entry.tournament, player=player, absence=Absence.DELETED)
        rows.setdefault(entry.tournament_id, new).class_names.append(entry.class_list.name)
    with_a_class = set(player.class_lists.values_list("space", flat=True))
    for row in player.participations.select_related("tournament"):  # last: one may start meanwhile
        if row.tournament.space_id in with_a_class or row.class_names:
            rows[row.tournament_id] = row
    return [rows[pk] for pk in sorted(rows)]


def _end() -> datetime:
    return timezone.now() + timedelta(days=KEPT_DAYS)


def _erase(rows: QuerySet[Participant]) -> int:
    return rows.update(kept_name="", kept_student_id="", kept_until=None)
