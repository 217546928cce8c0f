from django import forms
from django.core.exceptions import ValidationError

from tournaments.games.known import known_games, open_games


class GameField(forms.ChoiceField):
    """A choice among the open games. For one that is retired or gone, the error says so."""

    def __init__(self) -> None:
        super().__init__(choices=lambda: {slug: game.title for slug, game in open_games().items()})

    def validate(self, value: str) -> None:
        if (known := known_games().get(value)) and (reason := known.why_closed()):
            raise ValidationError(reason)
        super().validate(value)
