from typing import Self

from django.db import models

from arena_game import GAMES, Game
from tournaments.spaces.current import offers

LONGEST_SLUG = 40


class KnownGame(models.Model):
    """A game as the server had it at its last start. The row outlasts the game's folder."""

    slug = models.CharField(max_length=LONGEST_SLUG, primary_key=True)
    title = models.TextField()
    table_sizes = models.JSONField(default=list)
    installed = models.BooleanField(default=True)
    retired = models.BooleanField(default=False)
    digest = models.CharField(max_length=64, help_text="A worker must have the same.")
    edition = models.PositiveSmallIntegerField(default=1, help_text="The one that is installed.")
    revised_at = models.DateTimeField(null=True, help_text="When its files changed, but not play.")

    def __str__(self) -> str:
        return self.title

    @classmethod
    def of(cls, game: Game) -> Self:
        """An unsaved row for a game that this process has."""
        sizes = list(game.table_sizes)
        return cls(slug=game.slug, title=game.title, table_sizes=sizes, digest=game.digest)

    @property
    def is_open(self) -> bool:
        """Whether it takes new uploads, ladders, tournaments and games."""
        return self.installed and not self.retired and offers(self.slug)

    @property
    def is_here(self) -> bool:
        """Whether this process has the same rules as the server."""
        return self.installed and self.slug in GAMES and GAMES[self.slug].digest == self.digest

    def why_unavailable(self, edition: int | None = None, table_size: int | None = None) -> str:
        """Why the server does not have these rules, or "" if it has."""
        if not self.installed:
            return f"{self} is no longer installed on this arena."
        if edition not in (None, self.edition):
            return f"The rules of {self} have changed."
        if table_size is not None and table_size not in self.table_sizes:
            return f"{self} is no longer played at {table_size} seats."
        return ""

    def why_closed(self, edition: int | None = None, table_size: int | None = None) -> str:
        """Why nothing new can begin under these rules, or "" if it can."""
        if self.retired:
            return f"The staff have retired {self}."
        if self.installed and not offers(self.slug):
            return f"{self} is not played here."
        return self.why_unavailable(edition, table_size)


class Edition(models.Model):
    """One way in which a game has played. Results of two editions are never added up."""

    game = models.ForeignKey(KnownGame, models.CASCADE, related_name="editions")
    number = models.PositiveSmallIntegerField()
    digest = models.CharField(max_length=64, help_text="Of the last files that played so.")
    samples = models.JSONField(help_text="See samples.py.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "number"], name="one_per_edition")]

    def __str__(self) -> str:
        return f"{self.game}, edition {self.number}"


class PageFailure(models.Model):
    """An error of a game's code while a page or the API was answering. A job keeps its own."""

    path = models.TextField()
    error = models.TextField()
    failed_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Failure at {self.path}"


class OfAGame(models.Model):
    """A row that names its game by slug, so that adding or removing a game needs no migration."""

    game = models.CharField(max_length=LONGEST_SLUG)

    class Meta:
        abstract = True

    def get_game_display(self) -> str:
        """The game's title, even if its folder is gone."""
        if self.game in GAMES:
            return GAMES[self.game].title
        return str(KnownGame.objects.filter(slug=self.game).first() or self.game)


class OfAnEdition(OfAGame):
    game_edition = models.PositiveSmallIntegerField(default=1, editable=False)

    class Meta:
        abstract = True
