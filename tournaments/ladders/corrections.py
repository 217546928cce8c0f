"""Voiding matches and disqualifying bots or players, and taking either back.

A correction marks the matches that it may touch. They are recounted before the next fit, which
then sees exactly the tallies that there would have been without them.
"""

from django.core.exceptions import ValidationError
from django.db import transaction

from tournaments.ladders.ledger import recount_some
from tournaments.ladders.models import Disqualification, Ladder, RatedMatch, Void
from tournaments.ladders.roster import apply_disqualifications, cancel_needless_matches
from tournaments.matches.models import Match
from tournaments.members import log
from tournaments.players.models import Player
from tournaments.submissions.models import Bot


@transaction.atomic
def void_match(match: Match, reason: str, by: Player) -> Void:
    if match.ladder is None or not match.is_done:
        raise ValidationError("Only a finished match that counts for a ladder can be voided.")
    match.ladder.lock()
    if Void.objects.filter(match=match).exists():
        raise ValidationError(f"{match} is already void.")
    void = Void(match=match, reason=reason.strip(), by=by)
    void.clean_fields()
    void.save()
    log.record(log.MARKS, f"Voided match {match.pk}: {void.reason}", by=by)
    _recount(match)
    return void


@transaction.atomic
def undo_void(void: Void, by: Player | None = None) -> None:
    if void.delete()[0]:
        log.record(log.MARKS, f"Match {void.match_id} is no longer void.", by=by)
    _recount(void.match)


def disqualify(target: Bot | Player, reason: str, by: Player) -> Disqualification:
    owner = target.owner if isinstance(target, Bot) else target
    if owner.is_house:
        raise ValidationError("The house cannot be disqualified: its bots anchor the ratings.")
    whom = {"bot" if isinstance(target, Bot) else "player": target}
    disqualification = Disqualification(reason=reason.strip(), by=by, **whom)
    disqualification.clean_fields(exclude=["bot", "player"])
    with transaction.atomic():
        ladders = _lock_ladders()
        if Disqualification.objects.filter(**whom).exists():
            raise ValidationError(f"{target} is already disqualified.")
        disqualification.save()
        text = f"Disqualified {_whom(disqualification)}: {disqualification.reason}"
        log.record(log.MARKS, text, by=by, about=owner)
        for ladder in ladders:
            apply_disqualifications(ladder)
    for ladder in ladders:
        cancel_needless_matches(ladder)
    return disqualification


@transaction.atomic
def undo_disqualification(disqualification: Disqualification, by: Player | None = None) -> None:
    ladders = _lock_ladders()
    if disqualification.delete()[0]:
        owner = disqualification.bot.owner if disqualification.bot else disqualification.player
        text = f"Undid the disqualification of {_whom(disqualification)}."
        log.record(log.MARKS, text, by=by, about=owner)
    for ladder in ladders:
        apply_disqualifications(ladder)


def _whom(disqualification: Disqualification) -> str:
    return str(disqualification.bot or "all their bots")


def _recount(match: Match) -> None:
    if match.ladder:  # its tournament may have withdrawn it since
        match.ladder.lock()
        RatedMatch.objects.filter(match=match).update(stale=True)
        recount_some(match.ladder)


def _lock_ladders() -> list[Ladder]:
    return list(Ladder.objects.select_for_update(no_key=True).order_by("pk"))
