"""The entry deadlines that lie ahead: a list for the home page, and a notice as each comes near."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Max, Q, QuerySet
from django.utils import timezone

from tournaments.brackets.entry.entries import with_teammates
from tournaments.brackets.entry.lineup import (
    active_members,
    admissions_by_owner,
    class_members,
    deadline_with,
)
from tournaments.brackets.models import Admission, Entry, Tournament
from tournaments.notices.models import Kind, Notice
from tournaments.notices.telling import tell
from tournaments.players.models import Player, Visitor
from tournaments.spaces import rules
from tournaments.spaces.current import everywhere, within
from tournaments.teams.models import TeamMember
from tournaments.teams.owners import people_behind

NEAR = timedelta(hours=24)


@dataclass(frozen=True)
class Deadline:
    tournament: Tournament
    at: datetime
    is_extended: bool


def coming(visitor: Visitor) -> list[Deadline]:
    """The visitor's own deadlines in this space, soonest first."""
    waiting = Tournament.objects.taking_uploads().order_by("pk")
    extensions = {}
    if isinstance(visitor, Player):
        own = Admission.objects.filter(player__in=with_teammates(visitor), tournament__in=waiting)
        extensions = dict(own.values_list("tournament").annotate(Max("extension")))
    deadlines = [
        Deadline(tournament, at, is_extended=at != tournament.entry_ends)
        for tournament in waiting
        if (at := deadline_with(tournament, extensions.get(tournament.pk))) and at > timezone.now()
    ]
    return sorted(deadlines, key=lambda deadline: deadline.at)


@everywhere()
def remind() -> None:
    """Tell each player once of a near deadline, and withdraw the notices of any other."""
    now = timezone.now()
    soon = (now, now + NEAR)
    waiting = Tournament.objects.taking_uploads().filter(space__archived_at=None)
    extended = Admission.objects.filter(tournament__in=waiting, extension__range=soon)
    near = Q(deadline__range=soon) | Q(starts_at__range=soon)
    topics = []
    for tournament in waiting.filter(near | Q(pk__in=extended.values("tournament"))):
        with within(tournament.space_id):
            for at, people in _people_by_deadline(tournament).items():
                if now < at <= now + NEAR:
                    topics.append(_remind_of(tournament, at, people))
    Notice.objects.filter(kind=Kind.DEADLINE).exclude(topic__in=topics).delete()


def _remind_of(tournament: Tournament, at: datetime, people: QuerySet[Player]) -> str:
    topic = f"deadline {tournament.pk} {at.timestamp():.0f}"
    whose = "Entry" if at == tournament.entry_ends else "Your extension"
    when = f"{at.astimezone(tournament.zone):%A %-d %B at %H:%M %Z}"
    Notice.objects.filter(kind=Kind.DEADLINE, topic=topic).exclude(player__in=people).delete()
    text = f"{whose} for {tournament} ends on {when}."
    tell(people, Kind.DEADLINE, topic, text, tournament.get_absolute_url())
    return topic


def _people_by_deadline(tournament: Tournament) -> dict[datetime, QuerySet[Player]]:
    if not (ends := tournament.entry_ends):
        return {}
    owners: dict[Any, list[int]] = defaultdict(list)  # by their extension
    in_teams = set(TeamMember.objects.values_list("player", flat=True))
    for owner_id, admission in admissions_by_owner(tournament).items():
        if admission.extension and admission.extension > ends and owner_id not in in_teams:
            owners[admission.extension].append(owner_id)
    extended = people_behind([owner for group in owners.values() for owner in group])
    others = _concerned(tournament).exclude(pk__in=extended)
    return {ends: others} | {at: people_behind(group) for at, group in owners.items()}


def _concerned(tournament: Tournament) -> QuerySet[Player]:
    """Who takes part or is invited. If it is open and no class is entered, all who could enter."""
    if tournament.entry == Entry.OPEN and not tournament.entered_classes.exists():
        return active_members()
    admitted = tournament.admissions.filter(was_removed=False).values_list("player", flat=True)
    entered = tournament.entrants.values_list("bot__owner", flat=True)
    owners = {*admitted, *entered, *(player.pk for player in class_members(tournament))}
    teams = TeamMember.objects.filter(player__in=owners).values_list("team", flat=True)
    return rules.members().filter(pk__in=people_behind({*owners, *teams}))
