"""The terms that a ladder or a tournament sets, and how long they let one match take."""

import math
import random
from collections.abc import Collection
from contextlib import suppress
from functools import cache
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from arena_game import GAMES, Game, RulesError
from arena_game.contract import TABLE_SIZES
from arena_game.manifest import BOUNDS
from engine.referee import Limits
from tournaments.games.known import known_game
from tournaments.games.models import OfAnEdition
from tournaments.spaces.scoping import OfASpace

LONGEST_MATCH_HOURS = 24
SAMPLE_GAMES = 8


def default_terms(game: Game) -> dict[str, int]:
    """The terms that a game's folder gives a ladder or a tournament, unless others are chosen."""
    names = ["deals", "move_ms", "reserve_ms", "memory_mb"]
    return {"table_size": game.table_sizes[0], **{name: getattr(game, name) for name in names}}


def _number(key: str, name: str, help_text: str) -> Any:
    """The field for a key of game.toml, with its default and bounds."""
    least, most = BOUNDS[key]
    bounds = [MinValueValidator(least), MaxValueValidator(most)]
    return models.PositiveIntegerField(
        name, default=getattr(Game, key), validators=bounds, help_text=help_text
    )


class Terms(OfAnEdition):
    deals: int = _number("deals", "deals", "Each bot plays every deal from every seat.")
    move_ms: int = _number("move_ms", "time a move", "Milliseconds of CPU time.")
    reserve_ms: int = _number("reserve_ms", "reserve a game", "Milliseconds, for longer moves.")
    memory_mb: int = _number("memory_mb", "memory", "Megabytes a bot.")

    class Meta:
        abstract = True

    @property
    def limits(self) -> Limits:
        return Limits(move_ms=self.move_ms, reserve_ms=self.reserve_ms, memory_mb=self.memory_mb)

    def terms(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in Terms._meta.fields}

    def worst_seconds(self, table_size: int, deals: int) -> float:
        """How long a match takes if its games are of usual length and bots use all their time."""
        game_ms = (
            _usual_moves(GAMES[self.game], table_size) * self.move_ms + table_size * self.reserve_ms
        )
        return table_size * (deals * game_ms + table_size * self.limits.startup_ms) / 1000

    def deals_within(self, seconds: float, table_size: int) -> int:
        """The most deals whose `worst_seconds` fit in that time, but at least one."""
        start_up = self.worst_seconds(table_size, 0)
        return max(1, int((seconds - start_up) / (self.worst_seconds(table_size, 1) - start_up)))


class ChosenTerms(OfASpace, Terms):
    """Terms as organisers choose them, for tables of one size."""

    # Fields of each subclass
    slug: Any
    table_size: Any

    class Meta:
        abstract = True

    @property
    def extra_deals(self) -> int:
        """The most that a match may add to its deals, to break a tie."""
        return 0

    def clean(self) -> None:
        """Take the game's present edition, and refuse terms that it cannot be played under."""
        super().clean()
        if not self.game:  # that field has an error of its own
            return
        known = known_game(self.game)
        if reason := known.why_closed():
            raise ValidationError({"game": reason})
        self.game_edition = known.edition
        if self.table_size in TABLE_SIZES:
            try:
                GAMES[self.game].check_table_size(self.table_size)
            except RulesError as error:
                raise ValidationError({"table_size": str(error)}) from None
        self._require_short_matches()

    def validate_unique(self, exclude: Collection[str] | None = None) -> None:
        """Refuse a slug that is taken in this space. A form has no field for the space."""
        same = {"space": self.space_id, "slug": self.slug}
        others = type(self)._base_manager.filter(**same).exclude(pk=self.pk)
        if "slug" not in (exclude or ()) and others.exists():
            raise ValidationError({"slug": self.unique_error_message(type(self), ["slug"])})

    def _require_short_matches(self) -> None:
        """Stored terms stay valid, unless a change makes their matches longer still."""
        hours = self._worst_hours()
        if hours <= LONGEST_MATCH_HOURS:
            return
        stored = type(self)._base_manager.filter(pk=self.pk).first()
        if stored and hours <= stored._worst_hours():
            return
        deals = self.deals_within(LONGEST_MATCH_HOURS * 3600, self.table_size) - self.extra_deals
        fewer = f", or lower the deals to {deals:,}" if deals >= 1 else ""
        raise ValidationError(
            f"If the bots use all their time, one match takes {math.ceil(hours):,} hours, and the "
            f"limit is {LONGEST_MATCH_HOURS}. Give less time a move or less reserve{fewer}."
        )

    def _worst_hours(self) -> float:
        """The most hours that a match could take.

        0 if a field is wrong, which has its own error.
        """
        needed = {field.name for field in Terms._meta.fields} | {"table_size"}
        try:
            self.clean_fields(exclude={field.name for field in self._meta.fields} - needed)
        except ValidationError:
            return 0
        if self.table_size not in GAMES[self.game].table_sizes:
            return 0
        return self.worst_seconds(self.table_size, self.deals + self.extra_deals) / 3600


def game_length(game: str, table_size: int, other_size: int) -> float:
    """A seat's moves in a game at one table size, as a multiple of those at another."""
    if table_size == other_size or game not in GAMES:
        return 1
    own, other = (_usual_moves(GAMES[game], size) / size for size in (table_size, other_size))
    return own / other


@cache
def _usual_moves(game: Game, table_size: int) -> float:
    """The decisions in a game, by all its seats, when they play at random."""
    chance = random.Random(0)
    decisions = 0
    for _ in range(SAMPLE_GAMES):
        with suppress(Exception):  # a match will meet the game's error too, and show it to staff
            state = game.deal(table_size, chance.randbytes(32))
            while not state.over and len(state.actions) < game.move_cap:
                legal = state.legal_actions()
                decisions += len(legal) > 1
                state.apply(chance.choice(legal))
    return max(decisions / SAMPLE_GAMES, 1)
