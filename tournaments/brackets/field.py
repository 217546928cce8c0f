"""Who would play if a tournament started now, with which version, and in which order."""

import random
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from django.db.models import F
from django.utils import timezone

from tournaments.brackets.models import Entrant, Seeding, Tournament
from tournaments.jobs.models import JobStatus
from tournaments.ladders.models import Ladder, Rating
from tournaments.players.models import Player
from tournaments.players.names import HOUSE
from tournaments.submissions.models import Bot, Submission


@dataclass
class Field:
    entrants: list[Entrant]  # with seed and version, unsaved; best seed first
    unready: list[Entrant]  # with no version that has passed
    without_bot: list[Player]  # of the classes that were entered
    house: dict[str, int]  # a gauntlet's rivals that are ready: name → version
    checks: list[Submission]  # unfinished, and able to change the above

    @property
    def bots(self) -> list[Bot]:
        """All that are entered, with a working version or not."""
        return [entrant.bot for entrant in self.entrants + self.unready]

    @property
    def players(self) -> list[Player]:
        """All who are entered, with a working bot or not."""
        owners = {bot.owner for bot in self.bots}
        return self.without_bot + [owner for owner in owners if not owner.is_house]


class _Uploads:
    """A game's uploads, newest first, each player's up to their own deadline."""

    def __init__(self, tournament: Tournament, owner_ids: Iterable[int]) -> None:
        self.by_bot: defaultdict[int, list[Submission]] = defaultdict(list)
        self.by_owner: defaultdict[int, list[Submission]] = defaultdict(list)
        self.unfinished: list[Submission] = []
        extensions = dict(tournament.admissions.values_list("player", "extension"))
        uploads = (
            Submission.objects.filter(version__bot__game=tournament.game)
            .filter(version__bot__owner__in=owner_ids)
            .select_related("version__bot__owner")
            .defer("version__log", "version__reason")
        )
        for upload in uploads.order_by("-pk"):
            bot = upload.version.bot
            ends = deadline_with(tournament, extensions.get(bot.owner_id))
            if ends is None or upload.created_at <= ends:
                self.by_bot[bot.pk].append(upload)
                if not bot.retired:
                    self.by_owner[bot.owner_id].append(upload)

    def counted(self, uploads: list[Submission]) -> Submission | None:
        """The latest that has passed. Later ones whose check is still to end are noted."""
        for upload in uploads:
            if upload.version.has_passed:
                return upload
            if upload.is_under_way or upload.status == JobStatus.PARKED:
                self.unfinished.append(upload)
        return None


def deadline_with(tournament: Tournament, extension: datetime | None) -> datetime | None:
    ends = tournament.entry_ends
    return max(ends, extension) if ends and extension else ends


def gather(tournament: Tournament) -> Field:
    entered = tournament.entrants.select_related("bot__owner")
    entrants = list(entered.order_by(F("position").asc(nulls_last=True), "pk"))
    owner_ids = {entrant.bot.owner_id for entrant in entrants}
    expected = Player.objects.filter(
        admissions__tournament=tournament, admissions__automatic=True, is_active=True
    )
    absent = [player for player in expected.order_by("pk") if player.pk not in owner_ids]
    house_ids = list(Player.objects.filter(username=HOUSE).values_list("pk", flat=True))
    uploads = _Uploads(tournament, [*owner_ids, *house_ids, *(player.pk for player in absent)])

    counted = [(entrant, uploads.counted(uploads.by_bot[entrant.bot_id])) for entrant in entrants]
    without_bot = []
    for player in absent:
        if upload := uploads.counted(uploads.by_owner[player.pk]):
            counted.append((Entrant(tournament=tournament, bot=upload.version.bot), upload))
        else:
            without_bot.append(player)
    for entrant, upload in counted:
        if upload:
            entrant.version, entrant.uploaded_at = upload.version, upload.created_at

    house = {}
    house_uploads = [upload for pk in house_ids for upload in uploads.by_owner[pk]]
    for name in tournament.house_bots:
        if upload := uploads.counted([u for u in house_uploads if u.version.bot.name == name]):
            house[name] = upload.version_id

    ready = [entrant for entrant, upload in counted if upload]
    if tournament.seeding == Seeding.ELO:
        _sort_by_elo(tournament, ready)
    _number(ready)
    unready = [entrant for entrant, upload in counted if not upload]
    return Field(ready, unready, without_bot, house, uploads.unfinished)


def draw_lots(entrants: list[Entrant]) -> None:
    random.SystemRandom().shuffle(entrants)
    _number(entrants)


def extensions_running(tournament: Tournament) -> list[tuple[Player, datetime | None]]:
    running = tournament.admissions.filter(extension__gt=timezone.now()).select_related("player")
    return [(admission.player, admission.extension) for admission in running.order_by("extension")]


def _number(entrants: list[Entrant]) -> None:
    for seed, entrant in enumerate(entrants, 1):
        entrant.seed = seed


def _sort_by_elo(tournament: Tournament, entrants: list[Entrant]) -> None:
    """A version that has not played yet goes by its bot's newest that has. The unrated go last."""
    ladders = Ladder.objects.filter(game=tournament.game)
    ladder = min(ladders, key=lambda one: abs(one.table_size - tournament.table_size), default=None)
    ratings = Rating.objects.filter(
        ladder=ladder, matches__gt=0, version__bot__in=[entrant.bot_id for entrant in entrants]
    )
    rows = list(ratings.order_by("version").values_list("version", "version__bot", "elo"))
    of_version: dict[int | None, float] = {version: elo for version, _, elo in rows}
    of_bot = {bot: elo for _, bot, elo in rows}
    entrants.sort(key=lambda e: -of_version.get(e.version_id, of_bot.get(e.bot_id, float("-inf"))))
