"""Who would play if a tournament started now, with which version, and in which order."""

import math
import random
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from tournaments.brackets.models import (
    Absence,
    Admission,
    Entrant,
    Participant,
    Seeding,
    Tournament,
)
from tournaments.jobs.models import JobStatus
from tournaments.ladders.disqualified import is_disqualified
from tournaments.ladders.models import Ladder, Rating
from tournaments.members.models import ClassList
from tournaments.players.models import Player
from tournaments.players.names import HOUSE
from tournaments.spaces import rules
from tournaments.spaces.current import current_space_id
from tournaments.spaces.models import Membership, Role
from tournaments.spaces.models.space import FIRST_SPACE_ID
from tournaments.submissions.models import Bot, Submission, Version
from tournaments.teams import owners
from tournaments.teams.models import TeamMember


@dataclass
class Lineup:
    tournament: Tournament
    entrants: list[Entrant]  # with seed and version, unsaved; best seed first
    unready: list[Entrant]  # with no version that can play
    replaced: list[Entrant]  # unready too, but another bot of the owner's plays instead
    expected: set[Player]  # the owners that are entered automatically
    people: dict[Player, list[Player]]  # each owner that is entered: a team's members, or itself
    classes: dict[Player, list[str]]  # each person's, among those that are entered
    absences: dict[Player, Absence]  # of all owners that are entered and do not play
    house: dict[str, int]  # a gauntlet's rivals that are ready: name → version
    checks: list[Submission]  # unfinished, and able to change the above

    @property
    def bots(self) -> list[Bot]:
        """Every bot that is entered, with a working version or not."""
        return [entrant.bot for entrant in self.entrants + self.unready + self.replaced]

    @property
    def players(self) -> list[Player]:
        """Every person who is entered, alone or in a team, with a working bot or not."""
        return [player for people in self.people.values() for player in people]

    @property
    def participants(self) -> list[Participant]:
        """An unsaved Participant for each player who is entered."""
        return [
            Participant(
                tournament=self.tournament,
                player=player,
                team=owner if owner.is_team else None,
                class_names=self.classes.get(player, []),
                absence=self.absences.get(owner, ""),
            )
            for owner, people in self.people.items()
            for player in people
        ]


class _Uploads:
    """A game's uploads, newest first, each player's up to their own deadline."""

    def __init__(
        self, tournament: Tournament, owner_ids: list[int], admissions: Mapping[int, Admission]
    ) -> None:
        self.by_bot: defaultdict[int, list[Submission]] = defaultdict(list)
        self.by_owner: defaultdict[int, list[Submission]] = defaultdict(list)  # since they left
        self.unfinished: dict[int, Submission] = {}
        versions = Version.objects.filter(bot__game=tournament.game, bot__owner__in=owner_ids)
        self._disqualified = set(versions.filter(is_disqualified()).values_list("pk", flat=True))
        uploads = (
            Submission.objects.filter(version__in=versions)
            .select_related("version__bot__owner")
            .defer("version__log", "version__reason")
        )
        for upload in uploads.order_by("-pk"):
            bot = upload.version.bot
            admission = admissions[bot.owner_id]
            ends = deadline_with(tournament, admission.extension)
            is_exempt = tournament.has_bands and bot.owner.is_house  # a rival may be mended later
            if ends is None or is_exempt or upload.created_at <= ends:
                self.by_bot[bot.pk].append(upload)
                if admission.left_at is None or admission.left_at < upload.created_at:
                    self.by_owner[bot.owner_id].append(upload)

    def counted(self, uploads: list[Submission]) -> Submission | None:
        """The latest upload that can play. Later ones that are still being checked are noted."""
        for upload in uploads:
            if upload.version_id in self._disqualified:
                continue
            if upload.version.has_passed:
                if not upload.version.bot.retired:
                    return upload
            elif upload.is_under_way or upload.status == JobStatus.PARKED:
                self.unfinished[upload.pk] = upload
        return None

    def absence(self, player: Player, admission: Admission) -> Absence:
        """Why none of the player's bots plays."""
        passed = [one.version for one in self.by_owner[player.pk] if one.version.has_passed]
        if any(upload.pk in self.unfinished for upload in self.by_owner[player.pk]):
            return Absence.UNCHECKED
        if any(version.pk in self._disqualified for version in passed):
            return Absence.DISQUALIFIED
        if any(version.bot.retired for version in passed):
            return Absence.RETIRED
        if admission.left_at:
            return Absence.REMOVED if admission.was_removed else Absence.WITHDREW
        return Absence.NO_BOT


def deadline_with(tournament: Tournament, extension: datetime | None) -> datetime | None:
    ends = tournament.entry_ends
    return max(ends, extension) if ends and extension else ends


def class_members(tournament: Tournament) -> dict[Player, list[str]]:
    """Who is now in the classes that are entered, each with the names of those classes."""
    members = Player.objects.filter(class_lists__entries__tournament=tournament)
    named = members.annotate(class_name=F("class_lists__name"))
    classes: dict[Player, list[str]] = {}
    for member in named.order_by("pk", "class_name"):
        classes.setdefault(member, []).append(member.class_name)
    return classes


def active_members() -> QuerySet[Player]:
    """The space's members. In the first space, not those who only ever use another one."""
    if current_space_id() != FIRST_SPACE_ID:
        return rules.members()
    elsewhere = Membership.objects.exclude(space=FIRST_SPACE_ID).values("player")
    with_bots = owners.people_behind(Bot.objects.values_list("owner", flat=True))
    in_classes = ClassList.objects.exclude(players=None).values("players")
    with_roles = Membership.objects.filter(space=FIRST_SPACE_ID).values("player")
    here = Q(pk__in=with_bots) | Q(pk__in=in_classes) | Q(pk__in=with_roles)
    return rules.members().filter(~Q(pk__in=elsewhere) | here)


def all_pupils() -> QuerySet[Player]:
    """The members who are not staff, organisers or assistants."""
    teaching = Membership.objects.filter(space=current_space_id()).exclude(role=Role.MEMBER)
    members = active_members().exclude(pk__in=teaching.values("player"))
    return members.exclude(pk__in=Player.objects.staff()).order_by("pk")


def admissions_by_owner(tournament: Tournament) -> defaultdict[int, Admission]:
    """Each owner's terms, to read and not to save. A team has its members' longest extension."""
    rows = list(tournament.admissions.all())
    admissions = defaultdict(Admission, {one.player_id: one for one in rows})
    extensions = {one.player_id: one.extension for one in rows if one.extension}
    for place in TeamMember.objects.filter(player__in=extensions):
        shared, own = admissions[place.team_id], extensions[place.player_id]
        shared.extension = max(own, shared.extension or own)
    return admissions


def gather(tournament: Tournament) -> Lineup:
    chosen = list(tournament.entrants.select_related("bot__owner").order_by("pk"))
    admissions = admissions_by_owner(tournament)
    automatic = Player.objects.filter(admissions__tournament=tournament, admissions__automatic=True)
    classes = class_members(tournament)
    pupils = all_pupils() if tournament.enters_all_pupils else classes
    expected = dict.fromkeys(owners.owners_for([*automatic.order_by("pk"), *pupils]).values())
    people = owners.people_of(
        dict.fromkeys([*expected, *(entrant.bot.owner for entrant in chosen)])
    )
    players = set(people)
    locked = {owner for owner in people if not any(one.is_active for one in people[owner])}
    house_ids = list(Player.objects.filter(username=HOUSE).values_list("pk", flat=True))
    uploads = _Uploads(tournament, [*house_ids, *(player.pk for player in players)], admissions)

    ready, unready = [], []
    for entrant in chosen:
        if upload := uploads.counted(uploads.by_bot[entrant.bot_id]):
            ready.append(_playing(entrant, upload))
        else:
            unready.append(entrant)
    with_a_choice = {entrant.bot.owner for entrant in ready}
    for player in expected:
        if player in with_a_choice or player in locked:
            continue
        if upload := uploads.counted(uploads.by_owner[player.pk]):
            ready.append(_playing(Entrant(tournament=tournament, bot=upload.version.bot), upload))
    playing = {entrant.bot.owner for entrant in ready}
    stepped_in = playing - with_a_choice

    house = {}
    house_uploads = [upload for pk in house_ids for upload in uploads.by_owner[pk]]
    for name in tournament.house_bots:
        if upload := uploads.counted([u for u in house_uploads if u.version.bot.name == name]):
            house[name] = upload.version_id

    _sort_by_hand(ready, admissions)
    if tournament.seeding == Seeding.ELO:
        _sort_by_elo(tournament, ready)
    _number(ready)
    return Lineup(
        tournament,
        entrants=ready,
        unready=[entrant for entrant in unready if entrant.bot.owner not in stepped_in],
        replaced=[entrant for entrant in unready if entrant.bot.owner in stepped_in],
        expected=set(expected),
        people={owner: behind for owner, behind in people.items() if not owner.is_house},
        classes=classes,
        absences={
            one: Absence.LOCKED if one in locked else uploads.absence(one, admissions[one.pk])
            for one in players - playing
        },
        house=house,
        checks=list(uploads.unfinished.values()),
    )


def draw_lots(entrants: list[Entrant]) -> None:
    random.SystemRandom().shuffle(entrants)
    _number(entrants)


def extensions_running(tournament: Tournament) -> list[tuple[Player, datetime | None]]:
    running = tournament.admissions.filter(extension__gt=timezone.now()).select_related("player")
    return [(admission.player, admission.extension) for admission in running.order_by("extension")]


def _playing(entrant: Entrant, upload: Submission) -> Entrant:
    entrant.version, entrant.uploaded_at = upload.version, upload.created_at
    return entrant


def _sort_by_hand(entrants: list[Entrant], admissions: Mapping[int, Admission]) -> None:
    """Sort the entrants as the organiser seeded them.

    A player who changes bots keeps their place. Those with no place go last, in order of entry.
    """
    for entrant in entrants:
        if entrant.position is None:
            entrant.position = admissions[entrant.bot.owner_id].position
    entrants.sort(key=lambda entrant: math.inf if entrant.position is None else entrant.position)


def _number(entrants: list[Entrant]) -> None:
    for seed, entrant in enumerate(entrants, 1):
        entrant.seed = seed


def _sort_by_elo(tournament: Tournament, entrants: list[Entrant]) -> None:
    """Sort the entrants by Elo, with the unrated last.

    A version that has not played yet takes the Elo of its bot's newest version that has.
    """
    ladders = Ladder.objects.current().filter(game=tournament.game)
    ladder = min(ladders, key=lambda one: abs(one.table_size - tournament.table_size), default=None)
    ratings = Rating.objects.filter(
        ladder=ladder, matches__gt=0, version__bot__in=[entrant.bot_id for entrant in entrants]
    )
    rows = list(ratings.order_by("version").values_list("version", "version__bot", "elo"))
    of_version: dict[int | None, float] = {version: elo for version, _, elo in rows}
    of_bot = {bot: elo for _, bot, elo in rows}
    entrants.sort(key=lambda e: -of_version.get(e.version_id, of_bot.get(e.bot_id, -math.inf)))
