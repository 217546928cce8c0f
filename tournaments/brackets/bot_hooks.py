from collections.abc import Iterable, Iterator
from contextlib import suppress

from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.utils import timezone

from engine.referee import Limits
from tournaments.brackets.entry.entries import deadline_of, take_out, why_closed_to, with_teammates
from tournaments.brackets.entry.lineup import gather
from tournaments.brackets.marking.scheme import Scheme
from tournaments.brackets.models import (
    Admission,
    Attempt,
    EnteredClass,
    Entrant,
    Entry,
    Participant,
    Tournament,
)
from tournaments.brackets.models.tournament import IN_PLAY, NOT_STARTED
from tournaments.players.models import Player
from tournaments.submissions.hooks import BotHooks
from tournaments.submissions.models import Bot, Version


class TournamentHooks(BotHooks):
    def limits(self, game: str) -> Iterable[Limits]:
        coming = Tournament.objects.taking_uploads().filter(game=game)
        return [tournament.limits for tournament in coming]

    def needed_versions(self, owner: Player) -> Iterable[int]:
        """The versions that would play if a tournament started now, or that one has frozen."""
        entrants = [entrant for coming in _coming(owner) for entrant in gather(coming).entrants]
        entrants += Entrant.objects.filter(bot__owner=owner)  # last, as one may start meanwhile
        marked = Attempt.objects.standing().filter(version__bot__owner=owner)
        playing = [entrant.version_id for entrant in entrants if entrant.version_id]
        return [*playing, *marked.values_list("version", flat=True)]

    def entries(self, owner: Player) -> Iterator[tuple[Bot, str]]:
        for tournament in _coming(owner):
            bots = gather(tournament).bots
            yield from ((bot, tournament.name) for bot in bots if bot.owner_id == owner.pk)

    def closed_entries(self, bot: Bot) -> Iterable[str]:
        return [one.name for one in _closed_to(bot.owner) if bot in gather(one).bots]

    def why_team_is_fixed(self, owner: Player) -> str | None:
        """Or a pupil could take a friend's mark after the deadline, or upload for nothing."""
        if closed := _closed_to(owner):
            return f"Entry for {closed[0]} has closed, and it has not started yet."
        rows = Participant.objects.filter(Q(player=owner, team=None) | Q(team=owner))
        marking = Tournament.objects.taking_uploads().exclude(started_at=None).order_by("pk")
        for tournament in marking.filter(pk__in=rows.values("tournament")):
            if timezone.now() < Scheme(tournament).cutoffs(owner.pk)[-1]:
                return f"Uploads for {tournament} still count, with the teams of its start."
        return None

    def why_not_retired(self, bot: Bot) -> str | None:
        if bot.is_reference:
            coming = Tournament.objects.filter(game=bot.game, status__in=NOT_STARTED).order_by("pk")
            if names := ", ".join(one.name for one in coming if bot.name in one.house_bots):
                return f"{bot} is a rival in {names}. Choose another rival there first."
        return None

    def withdraw(self, bot: Bot) -> None:
        for tournament in _coming(bot.owner).filter(game=bot.game):
            is_open = not why_closed_to(tournament, bot.owner)
            with suppress(ValidationError):  # it is not entered, or the start came first
                take_out(tournament, bot.owner, bot, may_be_replaced=is_open)

    def drop(self, version: Version) -> None:
        """Note in the log of each running tournament that the version now forfeits.

        Entrants are frozen at the start, so no earlier one replaces it.
        """
        for tournament in Tournament.objects.filter(
            status__in=IN_PLAY, has_bands=False, entrants__version=version
        ):
            text = f"{version} no longer builds, and forfeits its matches."
            tournament.log.create(text=text, public_round=tournament.round)


def _coming(player: Player) -> QuerySet[Tournament]:
    side = with_teammates(player)
    involved = (
        Q(pk__in=Entrant.objects.filter(bot__owner=player).values("tournament"))
        | Q(pk__in=Admission.objects.filter(player__in=side).values("tournament"))
        | Q(pk__in=EnteredClass.objects.filter(class_list__players__in=side).values("tournament"))
        | Q(has_bands=True, entry=Entry.OPEN)
    )
    return Tournament.objects.filter(involved, status__in=NOT_STARTED)


def _closed_to(owner: Player) -> list[Tournament]:
    """The owner's coming tournaments whose deadline has passed, with any extension of theirs."""
    return [
        tournament
        for tournament in _coming(owner).order_by("pk")
        if (deadline := deadline_of(tournament, owner)) and deadline < timezone.now()
    ]
