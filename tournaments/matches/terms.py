"""The terms that a ladder sets, and each of its matches keeps a copy of."""

from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from engine.referee import Limits
from tournaments.submissions.models import game_choices

DEFAULT_LIMITS = Limits()


def _number(name: str, default: int, least: int, most: int, help_text: str) -> Any:
    bounds = [MinValueValidator(least), MaxValueValidator(most)]
    return models.PositiveIntegerField(
        name, default=default, validators=bounds, help_text=help_text
    )


class Terms(models.Model):
    game = models.CharField(max_length=40, choices=game_choices)
    deals: int = _number("deals", 25, 1, 1000, "Each bot plays every deal from every seat.")
    move_ms: int = _number(
        "time a move", DEFAULT_LIMITS.move_ms, 1, 10_000, "Milliseconds of CPU time."
    )
    reserve_ms: int = _number(
        "reserve a game", DEFAULT_LIMITS.reserve_ms, 0, 600_000, "Milliseconds, for longer moves."
    )
    memory_mb: int = _number("memory", DEFAULT_LIMITS.memory_mb, 64, 8192, "Megabytes a bot.")

    class Meta:
        abstract = True

    @property
    def limits(self) -> Limits:
        return Limits(move_ms=self.move_ms, reserve_ms=self.reserve_ms, memory_mb=self.memory_mb)

    def terms(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in Terms._meta.fields}
