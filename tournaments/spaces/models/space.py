import secrets
from typing import Any

from django.conf import settings
from django.core.validators import MaxValueValidator, RegexValidator
from django.db import models
from django.urls import reverse

from tournaments.spaces.addresses import SLUG, SpaceURLs

FIRST_SPACE_ID = 1  # a migration makes it, and it is never erased
QUOTAS = [
    "uploads_per_hour",
    "bots_per_player",
    "storage_mb_per_player",
    "challenges_per_hour",
    "band_checks_per_day",
]

validate_slug = RegexValidator(
    rf"\A{SLUG}\Z", "Use small letters, digits and hyphens, and begin with a letter or a digit."
)


class Visibility(models.TextChoices):
    MEMBERS = "members", "Members only"
    PUBLIC = "public", "Anyone"


class MembersSee(models.TextChoices):
    NAMES = "names", "Names and results"
    ALIASES = "aliases", "Results, with aliases in place of names"
    OWN = "own", "No results, and aliases in place of names"


def new_alias_key() -> str:
    """Migrations name this function."""
    return secrets.token_hex(16)


def _quota(name: str) -> "models.PositiveIntegerField[int | None, int | None]":
    return models.PositiveIntegerField(
        name, null=True, blank=True, validators=[MaxValueValidator(1_000_000)]
    )


class Space(models.Model):
    """A course, club or hackathon, with its own members, bots, ladders and tournaments."""

    slug = models.CharField(
        "address",
        max_length=50,
        unique=True,
        validators=[validate_slug],
        error_messages={"unique": "A space with that address already exists."},
    )
    name = models.CharField(max_length=80)
    visibility = models.CharField(
        "who can see it", max_length=10, choices=Visibility, default=Visibility.MEMBERS
    )
    members_see = models.CharField(
        "what members see of each other",
        max_length=10,
        choices=MembersSee,
        default=MembersSee.NAMES,
    )
    alias_key = models.CharField(max_length=32, default=new_alias_key, editable=False)
    watch_code = models.CharField(
        max_length=32, default="", editable=False, help_text="Of its watch link, if it has one."
    )
    games = models.JSONField(null=True, blank=True, help_text="Their slugs. Null offers them all.")
    offers_reviews = models.BooleanField("offer game reviews", default=True, db_default=True)

    # Where one is empty, the server's setting holds.
    uploads_per_hour = _quota("uploads in an hour")
    bots_per_player = _quota("bots")
    storage_mb_per_player = _quota("MB of source")
    challenges_per_hour = _quota("challenges in an hour")
    band_checks_per_day = _quota("checks of their band in a day")

    copied_from = models.ForeignKey(
        "self", models.SET_NULL, null=True, editable=False, related_name="copies"
    )
    created_at = models.DateTimeField(auto_now_add=True)
    archived_at = models.DateTimeField(null=True, editable=False)
    erasing = models.BooleanField(
        default=False, editable=False, help_text="Nobody sees it, and its rows are being deleted."
    )

    class Meta:
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return self.reverse("home")

    @property
    def is_first(self) -> bool:
        """Whether it is the one at the server's own addresses, of which everyone is a member."""
        return self.pk == FIRST_SPACE_ID

    @property
    def is_public(self) -> bool:
        return self.visibility == Visibility.PUBLIC

    @property
    def is_archived(self) -> bool:
        return self.archived_at is not None

    @property
    def urlconf(self) -> Any:
        return settings.ROOT_URLCONF if self.is_first else SpaceURLs(self.slug)

    def reverse(self, name: str, *args: object) -> str:
        """The address of one of its pages, from anywhere."""
        return reverse(name, self.urlconf, args)

    def offers(self, game: str) -> bool:
        return self.games is None or game in self.games

    def quota(self, name: str) -> int:
        """The value of one of QUOTAS."""
        own: int | None = getattr(self, name)
        return getattr(settings, name.upper()) if own is None else own
