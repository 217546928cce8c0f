"""Deleting an account. Its results stay, under another name, as they are its rivals' too."""

import re
import secrets
from contextlib import suppress

from django.contrib.admin.models import LogEntry as AdminEntry
from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.db.models import Min, Q

from engine.programs import Program
from tournaments.brackets.entry.entries import take_out
from tournaments.brackets.marking.changes import erase_reasons
from tournaments.brackets.models import Advance, Entrant, LogEntry, Participant, Tournament
from tournaments.brackets.models.tournament import IN_PLAY
from tournaments.brackets.reports.kept_names import keep_name
from tournaments.brackets.running.corrections import Departure
from tournaments.challenges.models import Challenge
from tournaments.erasure.records import rename_in_records
from tournaments.jobs.models import JobStatus
from tournaments.ladders.models import Disqualification, Ladder, LadderStatus
from tournaments.ladders.roster import enter_new_versions
from tournaments.matches.models import Match, Seat, SeatLog
from tournaments.members import roles
from tournaments.members.models import Change
from tournaments.members.teams import changing
from tournaments.players import staff
from tournaments.players.models import Player
from tournaments.players.names import DELETED
from tournaments.spaces.current import everywhere, within
from tournaments.submissions.models import Build, Source, Submission, Version, VersionStatus
from tournaments.submissions.uploads import lock_bots_of
from tournaments.teams.models import Team

BEYOND_ALL_MATCHES = 2**63 - 1
PART_OF_RESULTS = (Challenge, Disqualification)
# Should anything still seat a deleted bot, it forfeits: the match does not fail and wait for staff.
NO_SOURCE = "# The owner of version {} deleted their account, and this source with it.\n"


def delete_account(player: Player) -> None:
    """Delete an account, in several transactions that lock in the order that workers do."""
    erase_account(player)
    remove_traces(player)


def why_kept(player: Player) -> str | None:
    """Why the account cannot be deleted now, if it cannot."""
    return staff.LAST_OF_STAFF if staff.is_last_of_staff(player) else roles.why_needed(player)


@everywhere()
def erase_account(player: Player) -> None:
    """Erase the person and their sources, and leave the rest to `remove_traces`."""
    if reason := why_kept(player):
        raise ValidationError(reason)
    _withdraw_from_tournaments(player)
    with transaction.atomic():
        staff.require_other_staff(player)
        player.refresh_from_db(from_queryset=Player.objects.select_for_update(no_key=True))
        roles.require_other_organisers(player)
        if not player.is_deleted:  # by another request, meanwhile
            keep_name(player)
            erase_reasons(player)
            teams = _leave_teams(player)
            _erase_person(player)
            _erase_sources(player)
            _erase_abandoned(teams)
    player.refresh_from_db()


def _leave_teams(player: Player) -> set[int]:
    """Take the player out of their teams. Returns the ids of all teams that they had a part in."""
    teams = set(player.uploads.values_list("bot__owner", flat=True))
    teams |= set(player.participations.exclude(team=None).values_list("team", flat=True))
    for place in player.team_places.order_by("space"):
        teams.add(place.team_id)
        with within(place.space_id):
            changing.take_out(player, by=None)
    return teams


def _erase_abandoned(team_ids: set[int]) -> None:
    """Erase, like an account, each team that nobody with an account has a part in any more."""
    people = Player.objects.people()
    for team in Team.objects.filter(pk__in=team_ids, members=None).order_by("pk"):
        concerned = Q(pk__in=Version.objects.filter(bot__owner=team.pk).values("uploader")) | Q(
            pk__in=Participant.objects.filter(team=team.pk).values("player")
        )
        if not people.filter(concerned).exists():
            owner = lock_bots_of(team.pk)
            with within(team.space_id):  # another space may have a team of the same name
                _erase_person(owner)
            _erase_sources(owner)


@everywhere()
def remove_traces(player: Player) -> None:
    """Remove a deleted account's other traces, for a few seconds.

    A periodic task calls it until all is done, even after a crash.
    """
    below = player.clearing_below
    if below is None:
        return
    seats = Seat.with_held.filter(version__bot__owner=player)
    matches = Match.with_held.filter(pk__in=seats.values("match"))
    if below == BEYOND_ALL_MATCHES:
        Submission.objects.filter(version__bot__owner=player).cancel()
        _withdraw_from_tournaments(player)  # one may have been entered just before the erasure
        _leave_ladders(player)
        _call_off(matches)
        SeatLog.objects.filter(seat__in=seats).delete()
    reached = rename_in_records(matches.filter(pk__lt=below))
    Player.objects.filter(pk=player.pk, clearing_below=below).update(clearing_below=reached)


def _withdraw_from_tournaments(player: Player) -> None:
    for entrant in Entrant.objects.filter(bot__owner=player).select_related("tournament", "bot"):
        tournament = entrant.tournament
        # A refusal means that it has left already, or that the tournament is over.
        with within(tournament.space_id), suppress(ValidationError):
            if tournament.awaits_start:
                take_out(tournament, player, entrant.bot)
            elif tournament.is_in_play:
                Departure(tournament, entrant.bot, disqualified=False).apply(player)


def _erase_person(player: Player) -> None:
    old, new = player.public_name, f"{DELETED}{player.pk}"
    names = {f"Gave {old} until": f"Gave {new} until"}
    if player.is_team:
        names[f"the team {old}"] = f"the team {new}"
    for bot in player.bots.all():
        was, bot.name = bot.name, f"bot-{secrets.token_hex(3)}"
        bot.save(update_fields=["name"])
        names[f"{old}/{was}"] = f"{new}/{bot.name}"
    _rename_in_logs(old, names)
    named = Q(object_repr=old) | Q(object_repr__startswith=f"{old}/")
    AdminEntry.objects.filter(named).delete()

    # Tokens, links, class membership and the like: all that deleting the row itself would take.
    for relation in Player._meta.get_fields(include_hidden=True):
        if isinstance(relation, models.ManyToOneRel) and relation.on_delete is models.CASCADE:
            field = relation.field
            if field.model not in PART_OF_RESULTS:
                field.model._base_manager.filter(**{field.name: player}).delete()
    blank = Player(pk=player.pk, username=new, is_active=False, clearing_below=BEYOND_ALL_MATCHES)
    blank.date_joined = player.date_joined  # a restore knows the account by it
    blank.set_unusable_password()
    blank.save()


def _rename_in_logs(username: str, names: dict[str, str]) -> None:
    """Rename the player and their bots in the logs of tournaments and spaces.

    Whole names only, though a sentence's full stop may follow one.
    """
    either = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    whole = re.compile(rf"(?<![\w.-])(?:{either})(?![\w-])")

    def renamed(text: str) -> str:
        return whole.sub(lambda found: names[found[0]], text)

    mentions = Q(text__contains=username) | Q(effects__icontains=username)
    for entry in LogEntry.objects.filter(mentions):
        entry.text, entry.effects = renamed(entry.text), list(map(renamed, entry.effects))
        entry.save(update_fields=["text", "effects"])
    for change in Change.objects.filter(text__contains=username):
        Change.objects.filter(pk=change.pk).update(text=renamed(change.text))


def _erase_sources(player: Player) -> None:
    """Erase the player's sources. Another player who uploaded the very same files keeps them."""
    versions = Version.objects.filter(bot__owner=player)
    # One stand-in for each content, since ratings know a player's copies by their one source.
    sources = dict(versions.order_by().values_list("source").annotate(Min("pk")))
    for digest, version_id in sources.items():
        note = Program({"main.py": NO_SOURCE.format(version_id).encode()}, "main.py")
        Source.objects.bulk_create([Source(note.digest, note.pack())], ignore_conflicts=True)
        versions.filter(source=digest).update(
            source=note.digest, language=note.language, reason="", log=""
        )
    Source.objects.filter(pk__in=sources, versions=None).only("pk").delete()
    kept = Version.objects.filter(source__in=sources).exclude(status=VersionStatus.DELETED)
    unwanted = Source.objects.filter(pk__in=sources).exclude(pk__in=kept.values("source"))
    Build.objects.filter(source__in=unwanted).only("pk").delete()
    unwanted.update(archive=b"", libraries=None)  # the others have deleted theirs already
    versions.filter(status=VersionStatus.ACTIVE).update(status=VersionStatus.RETIRED)
    versions.filter(status=VersionStatus.CHECKING).update(status=VersionStatus.REJECTED)


def _leave_ladders(player: Player) -> None:
    """Take the player's bots off the ladders.

    A closed ladder keeps its rows, as they are a result.
    """
    ladders = Ladder.objects.filter(space__in=player.bots.values("space"))
    for ladder in ladders.exclude(status=LadderStatus.CLOSED):
        with within(ladder.space_id):
            enter_new_versions(ladder)
        with transaction.atomic():  # `update_rosters` skips a final, whose versions are frozen
            ladder.lock()
            theirs = ladder.ratings.filter(version__bot__owner=player, entered=True)
            if ladder.status == LadderStatus.CLOSING and theirs.update(entered=False):
                ladder.revise()


def _call_off(matches: models.QuerySet[Match]) -> None:
    """Cancel these matches.

    A worker that is playing one still has the old name and source, and must store nothing.
    """
    unfinished = Match.with_held.filter(pk__in=matches.values("pk")).exclude(status=JobStatus.DONE)
    affected = list(Tournament.objects.filter(pk__in=unfinished.values("tournament")))
    for tournament in affected:
        with within(tournament.space_id), tournament.changing():
            unfinished.filter(tournament=tournament).cancel()
            tournament.tables.filter(attempt__status=JobStatus.CANCELLED).update(attempt=None)
            if tournament.status in IN_PLAY:
                tournament.needs_plan = True
                Advance.objects.request(tournament.pk)
    unfinished.filter(tournament=None).cancel()
