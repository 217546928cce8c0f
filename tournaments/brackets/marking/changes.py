"""What organisers do to marks. Each change is logged, and refusals are ValidationErrors."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from tournaments.brackets.entry import entries
from tournaments.brackets.marking import people, telling
from tournaments.brackets.marking.advancing import update_entrant
from tournaments.brackets.marking.marks import marks_of
from tournaments.brackets.marking.scheme import Scheme
from tournaments.brackets.marking.uploads import take_in_uploads
from tournaments.brackets.models import AttemptState, Status, Tournament
from tournaments.members import log
from tournaments.members.models import Change
from tournaments.players.models import Player
from tournaments.teams import owners

OVERRIDE_IN_THE_LOG = re.compile(r": has the mark [^:]+(?=: )")  # the reason follows


@contextmanager
def _after_the_start(tournament: Tournament) -> Iterator[None]:
    with tournament.changing():
        if not tournament.has_bands:
            raise ValidationError(f"{tournament} has no bands, so it gives no marks.")
        if not tournament.started_at or tournament.status == Status.CANCELLED:
            raise ValidationError(f"The tournament is {tournament.get_status_display().lower()}.")
        yield


def give_time(tournament: Tournament, actor: Player, player: Player, until: datetime) -> None:
    """Give a person or team a later deadline, in any tournament.

    After the start of one with bands, a time that has passed accepts an upload that was late.
    """
    if not (tournament.has_bands and tournament.started_at):
        with transaction.atomic():
            for person in owners.people_of([player])[player]:
                entries.extend(tournament, actor, person, until)
        return
    with _after_the_start(tournament):
        owner = people.admit(tournament, player)
        entries.store_extension(tournament, actor, owner, until)
        members = tournament.participants.filter(team=owner).values("player")
        tournament.admissions.filter(player__in=members).update(extension=None)  # it has theirs
        scheme = Scheme(tournament)
        for attempt in tournament.attempts.standing().filter(owner=owner):
            if attempt.days_late != scheme.days_late(attempt):
                telling.tell_owner_of_change(tournament, owner.pk)
            attempt.days_late, attempt.due_at = scheme.days_late(attempt), scheme.due_at(attempt)
            attempt.save(update_fields=["days_late", "due_at"])
        _reconsider(tournament, owner)
        update_entrant(scheme, owner.pk)


def mark_again(tournament: Tournament, organiser: Player, player: Player) -> None:
    """Mark a person's or team's uploads now, or again. Old results stand until new ones are in."""
    with _after_the_start(tournament):
        owner = people.admit(tournament, player)
        own = tournament.attempts.standing().filter(owner=owner)
        is_first_time = own.filter(state=AttemptState.WAITING).exists()
        if own.filter(state=AttemptState.PLAYING).exists():
            raise ValidationError(f"{player} is being marked already.")
        for attempt in [] if is_first_time else list(own.filter(state=AttemptState.MARKED)):
            attempt.pk, attempt.state = None, AttemptState.WAITING
            attempt.band, attempt.findings = None, []
            attempt.save()
        _reconsider(tournament, owner)
        if not own.filter(state=AttemptState.WAITING).update(due_at=timezone.now()):
            raise ValidationError(
                f"{player} has no working upload in time. Give them more time first."
            )
        if tournament.status == Status.FINISHED:
            tournament.status = Status.RUNNING
        _log(
            tournament, organiser, player, "is marked now." if is_first_time else "is marked again."
        )


def _reconsider(tournament: Tournament, owner: Player) -> None:
    needless = tournament.attempts.filter(owner=owner, state=AttemptState.NEEDLESS)
    needless.update(state=AttemptState.WAITING)
    take_in_uploads(tournament)


def override(
    tournament: Tournament, organiser: Player, player: Player, mark: float, reason: str
) -> None:
    """Set the mark of a person, or of each member of a team."""
    with _after_the_start(tournament):
        if mark > (most := Scheme(tournament).full_mark) and mark > 100:
            raise ValidationError(f"A mark is at most {max(most, 100):g}.")
        people.admit(tournament, player)
        before = {one.participant.player_id: one.mark for one in marks_of(tournament)}
        rows = people.named_by(tournament, player)
        for row in rows:
            values = {"mark": mark, "reason": reason}
            tournament.overrides.update_or_create(player=row.player, defaults=values)
            old = before[row.player_id]
            was = "" if old is None else f", not {old:g}"
            _log(tournament, organiser, row.player, f"has the mark {mark:g}{was}: {reason}")
        telling.tell_of_marks(tournament, [row.player_id for row in rows], is_change=True)


def undo_override(tournament: Tournament, organiser: Player, player: Player) -> None:
    with _after_the_start(tournament):
        players = [row.player for row in people.named_by(tournament, player)]
        undone = list(tournament.overrides.filter(player__in=players).select_related("player"))
        if not undone:
            raise ValidationError(f"The mark of {player} is not overridden.")
        for each in undone:
            _log(tournament, organiser, each.player, f"the override of {each.mark:g} is undone.")
            each.delete()
        telling.tell_of_marks(tournament, [each.player_id for each in undone], is_change=True)


def erase_reasons(player: Player) -> None:
    """Erase why a person's marks were overridden, which may be private. The marks stay."""
    player.overrides.update(reason="")
    for change in Change.objects.filter(kind=log.MARKS, player=player):
        if found := OVERRIDE_IN_THE_LOG.search(change.text):
            Change.objects.filter(pk=change.pk).update(text=f"{change.text[: found.end()]}.")


def release(tournament: Tournament, organiser: Player) -> None:
    """Show each pupil their own mark."""
    with _after_the_start(tournament):
        if tournament.released_at:
            raise ValidationError("The marks are released already.")
        tournament.released_at = timezone.now()
        tournament.log.create(actor=organiser, text="Released the marks.")
        log.record(log.MARKS, f"{tournament}: the marks are released.", by=organiser)
        everyone = [row.player_id for row in people.participants_of(tournament)]
        telling.tell_of_marks(tournament, everyone, is_change=False)
        telling.show_deals_if_safe(tournament)


def _log(tournament: Tournament, organiser: Player, player: Player, text: str) -> None:
    log.record(log.MARKS, f"{tournament}: {text}", by=organiser, about=player)
