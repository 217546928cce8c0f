from collections.abc import Iterator
from typing import ClassVar, Self

from django.conf import settings
from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.db.models.functions import Lower

from arena_game import GAMES
from engine.building import stores
from engine.languages import languages
from engine.programs import Program
from engine.programs.limits import MB
from engine.programs.program import TIGHT
from engine.sandbox.script import ScriptResult
from tournaments.games.models import OfAGame
from tournaments.jobs.models import Job, JobQuerySet
from tournaments.jobs.routing import Need, WorkingHosts
from tournaments.players.masked_fields import masked
from tournaments.players.models import Player, Visitor
from tournaments.players.names import LONGEST_NAME, validate_name
from tournaments.players.sight import alias_beside, current_sight
from tournaments.spaces import rules
from tournaments.spaces.scoping import InASpace, OfASpace, SpaceManager
from tournaments.submissions import searching
from tournaments.teams import owners


def game_choices() -> dict[str, str]:
    """Released migrations name this function."""
    return {slug: game.title for slug, game in GAMES.items()}


def language_choices() -> dict[str, str]:
    return {slug: language.title for slug, language in languages().items()}


class BotQuerySet(models.QuerySet["Bot"]):
    def in_use(self) -> Self:
        """The bots that are not retired, or that come back if a check under way passes."""
        returning = Version.objects.filter(
            bot=OuterRef("pk"), status=VersionStatus.CHECKING, unretires=True
        )
        return self.filter(Q(retired=False) | Exists(returning))

    def named(self, owner: str | None, name: str | None = None) -> Self:
        """The bots that the reader knows under this owner and name. None stands for any."""
        return searching.named(self, owner, name)


class Bot(OfASpace, OfAGame):
    owner = models.ForeignKey(Player, models.PROTECT, related_name="bots")
    name = masked(models.CharField(max_length=LONGEST_NAME, validators=[validate_name]))
    retired = models.BooleanField(default=False, help_text="Its owner took it off the ladders.")
    created_at = models.DateTimeField(auto_now_add=True)
    is_reference = models.BooleanField(
        default=False, db_default=False, help_text="An organiser uploaded it as one of the house's."
    )
    # Only a reference bot ever has these off.
    on_ladders = models.BooleanField(default=True, db_default=True)
    watchable = models.BooleanField(
        default=True, db_default=True, help_text="Members may see its games, and start some."
    )

    objects: ClassVar = SpaceManager.from_queryset(BotQuerySet)()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "owner", "game", Lower("name"), "space", name="one_bot_per_name"
            )
        ]

    def __str__(self) -> str:
        return f"{self.shown_owner}{':' if self.owner.is_house else '/'}{self.name}"

    def get_absolute_url(self) -> str:
        return self.reverse("bot", self.game, self.shown_owner, self.name)

    @property
    def shown_owner(self) -> str:
        """The first part of its name and address. `BotQuerySet.named` finds it by them."""
        return self.owner.public_name

    def masked_name(self, name: str) -> str:
        aliases = current_sight().aliases_for(self.owner_id)
        return aliases.of_bot(self.pk) if aliases and self.pk and not self.owner.is_house else name

    @property
    def alias(self) -> str | None:
        return alias_beside(self)

    @property
    def has_private_results(self) -> bool:
        """Whether they are hidden from the reader."""
        return not current_sight().shows_results_of(self.owner)

    def belongs_to(self, visitor: Visitor) -> bool:
        """Whether it is the visitor's own, or their team's."""
        return visitor.pk == self.owner_id or (
            self.owner.is_team and self.owner_id in owners.own_ids(visitor)
        )

    def is_managed_by(self, visitor: Visitor) -> bool:
        """Whether the visitor may give it a version, go back to one, and retire it."""
        return rules.SET_UP.allows(visitor) if self.is_reference else self.belongs_to(visitor)

    def shows_games_to(self, visitor: Visitor) -> bool:
        """Whether the visitor may see the moves of its games, and so play or challenge it."""
        return self.watchable or rules.SEE_SOURCE.allows(visitor)

    def is_open_to(self, visitor: Visitor) -> bool:
        """Whether the visitor may read this bot's source, its logs and whatever quotes them."""
        return self.belongs_to(visitor) or rules.SEE_SOURCE.allows(visitor)

    def is_run_by(self, visitor: Visitor) -> bool:
        """Whether the visitor may withdraw and resume it."""
        return self.belongs_to(visitor) or rules.CORRECT.allows(visitor)

    def version_that_stopped_building(self) -> "Version | None":
        """The version that was rejected for no longer building, unless a newer one plays."""
        stopped = Q(reason__startswith=STOPPED_BUILDING)
        versions = self.versions.filter(stopped | Q(status=VersionStatus.ACTIVE)).defer("log")
        newest = versions.order_by("number").last()
        return newest if newest and newest.failed_to_build else None


class Source(models.Model):
    """A bot's files. They live in the database so that workers need no shared disk."""

    digest = models.CharField(max_length=64, primary_key=True)
    archive = models.BinaryField()  # empty once every version with this content is deleted
    libraries = models.JSONField(null=True, help_text="Those that it passed its check with.")
    build_failures = models.JSONField(null=True, help_text="By host, those of the last minutes.")

    def __str__(self) -> str:
        return self.digest

    def unpacked(self) -> Program:
        """The source as a Program with no build."""
        return Program.unpack(bytes(self.archive))

    def shrink_if_oversized(self) -> None:
        """Pack it more tightly than its upload had time for, so that its zip can be sent again."""
        if len(self.archive) > settings.UPLOAD_MB * MB:
            archive = self.unpacked().pack(TIGHT)
            Source.objects.filter(pk=self.pk).exclude(archive=b"").update(archive=archive)


class Build(models.Model):
    """What a source was compiled to. Machines of another kind each make their own."""

    key = models.CharField(max_length=100, primary_key=True)  # of the toolchain and the source
    source = models.ForeignKey(Source, models.CASCADE, related_name="builds")
    packed = models.BinaryField()

    def __str__(self) -> str:
        return self.key


class BuildStore:
    def __init__(self, source: Source) -> None:
        self._source = source

    def get(self, key: str) -> ScriptResult | None:
        build = Build.objects.filter(key=key).first()
        return stores.unpack(bytes(build.packed)) if build else None

    def put(self, key: str, outcome: ScriptResult) -> None:
        build = Build(key=key, source=self._source, packed=stores.pack(outcome))
        Build.objects.bulk_create([build], ignore_conflicts=True)

    def outcomes(self) -> Iterator[ScriptResult]:
        """What every toolchain so far has made of the source, read one at a time."""
        keys = list(self._source.builds.order_by("key").values_list("key", flat=True))
        return filter(None, map(self.get, keys))


class VersionStatus(models.TextChoices):
    CHECKING = "checking"
    ACTIVE = "active"
    REJECTED = "rejected"
    RETIRED = "retired"  # it passed its check, but another version plays, or none
    DELETED = "deleted"  # its source is gone; its results stay


BUILD_FAILURE = "build"  # stands in a reason where the kind of a fault would
STOPPED_BUILDING = f"{BUILD_FAILURE}: It passed its check, but no longer builds"
PASSED = [VersionStatus.ACTIVE, VersionStatus.RETIRED]


class Version(InASpace):
    """One content of a bot. Its source never changes, so its results stay true of it."""

    SPACE_KEY = "bot"

    bot = models.ForeignKey(Bot, models.PROTECT, related_name="versions", editable=False)
    number = models.PositiveIntegerField(editable=False)
    source = models.ForeignKey(Source, models.PROTECT, related_name="versions", editable=False)
    language = models.CharField(max_length=40, choices=language_choices, default="python")
    editable = models.BooleanField(default=False, help_text="It is one file that fits the editor.")
    status = models.CharField(max_length=10, choices=VersionStatus, default=VersionStatus.CHECKING)
    reason = models.TextField(blank=True, help_text="Why it was rejected.")
    log = models.TextField(blank=True, help_text="The compiler's words, and its own in the check.")
    created_at = models.DateTimeField(auto_now_add=True)
    uploader = models.ForeignKey(
        Player,
        models.PROTECT,
        null=True,
        editable=False,
        related_name="uploads",
        help_text="For a team's bot: the member who first uploaded it.",
    )
    activated_at = models.DateTimeField(null=True, blank=True, db_index=True)
    timing = models.JSONField(
        null=True, editable=False, help_text="How long its check's games took."
    )
    unretires = models.BooleanField(
        default=False, help_text="Its bot is retired, and comes back if this version passes."
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["bot", "number"], name="one_version_per_number"),
            models.UniqueConstraint(fields=["bot", "source"], name="one_version_per_content"),
            models.UniqueConstraint(
                fields=["bot"], condition=Q(status="active"), name="one_active_version"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.bot} v{self.number}"

    def get_absolute_url(self) -> str:
        bot = self.bot
        return bot.reverse("version", bot.game, bot.shown_owner, bot.name, self.number)

    @property
    def has_passed(self) -> bool:
        return self.status in PASSED

    @property
    def entry(self) -> str:
        """The path of the file that is run. It is empty during the check, and with no source."""
        is_untold = self.status in (VersionStatus.CHECKING, VersionStatus.DELETED)
        if is_untold or not self.source.archive:
            return ""
        return Program.entry_of(bytes(self.source.archive))

    def unmet_need(self) -> str:
        """Its language and libraries, in words, if no working host has them all any more."""
        libraries = Source.objects.values_list("libraries", flat=True).get(pk=self.source_id)
        need = Need.of(self.language, libraries, failures=None)
        return "" if WorkingHosts().can_run([need]) else str(need)

    def memory_shortage(self) -> str:
        """Why its check was parked, if that was for want of memory."""
        parked = Submission.objects.too_large().filter(version=self)
        return parked.values_list("error", flat=True).last() or ""

    def met_a_broken_compiler(self) -> bool:
        return Source.objects.filter(pk=self.source_id, build_failures__isnull=False).exists()

    @property
    def failed_to_build(self) -> bool:
        return self.reason.startswith(f"{BUILD_FAILURE}: ")


class SubmissionQuerySet(JobQuerySet["Submission"]):
    pass


class Submission(Job):
    """An upload: an author's request that a version be the one that plays. Its job is the check.

    Each upload has its own row, for its time and its place in the order. One check ends all the
    rows that wait for the same version.
    """

    VERSIONS = "version"

    version = models.ForeignKey(Version, models.PROTECT, related_name="submissions")

    objects: ClassVar = SpaceManager.from_queryset(SubmissionQuerySet)()

    def __str__(self) -> str:
        return f"Submission of {self.version}"
