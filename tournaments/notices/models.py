import secrets

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from tournaments.players.models import Player
from tournaments.spaces.scoping import OfASpace

MARKDOWN = "In Markdown, such as **bold**, - a list, and [a link](https://example.org)."


class Announcement(OfASpace):
    title = models.CharField(max_length=120)
    text = models.TextField(max_length=5_000, blank=True, help_text=MARKDOWN)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    edited_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return self.reverse("announcement", self.pk)


class SpaceRules(OfASpace):
    """The organiser's own rules."""

    text = models.TextField("rules", max_length=20_000, blank=True, help_text=MARKDOWN)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["space"], name="rules_once")]

    def __str__(self) -> str:
        return f"The rules of {self.space}"


class Kind(models.TextChoices):
    BOT = "bot", "A bot of mine is rejected or paused"
    ANNOUNCEMENT = "announcement", "There is an announcement"
    DEADLINE = "deadline", "A deadline of mine is near"
    MARK = "mark", "A mark of mine is ready"


class Notice(OfASpace):
    """One thing that one player is told."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="notices", db_index=False)
    kind = models.CharField(max_length=12, choices=Kind)
    topic = models.CharField(max_length=60, help_text="A player has one notice on each.")
    text = models.CharField(max_length=300)
    path = models.CharField(max_length=300, help_text="Of the page that says more.")
    announcement = models.ForeignKey(Announcement, models.CASCADE, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    is_read = models.BooleanField(default=False)
    mail_at = models.DateTimeField(null=True, help_text="Null if it was mailed, or will not be.")

    class Meta:
        ordering = ["-pk"]
        constraints = [models.UniqueConstraint(fields=["player", "topic"], name="told_once")]
        indexes = [
            models.Index(fields=["kind", "topic"], name="notices_by_topic"),
            models.Index(
                fields=["mail_at"], condition=Q(mail_at__isnull=False), name="notices_to_mail"
            ),
        ]

    def __str__(self) -> str:
        return self.text


def new_code() -> str:
    return secrets.token_urlsafe(16)


class Subscription(models.Model):
    """A player's wish to have notices by mail."""

    player = models.OneToOneField(
        Player, models.CASCADE, primary_key=True, related_name="subscription"
    )
    kinds = models.JSONField(default=list)
    confirmed_address = models.EmailField(blank=True, help_text="They opened a link sent to it.")
    stop_code = models.CharField(max_length=30, unique=True, default=new_code)

    def __str__(self) -> str:
        return f"Notices by mail to {self.player}"

    @property
    def stop_path(self) -> str:
        return reverse("stop-mail", args=[self.stop_code])
