from typing import Any

from django import forms

from tournaments.games.forms import GameField
from tournaments.ladders.lifecycle import FEWEST_FINAL_GAMES, FINAL_GAMES, MOST_FINAL_GAMES
from tournaments.ladders.models import Ladder
from tournaments.matches.terms_form import offer_games


class LadderForm(forms.ModelForm[Ladder]):
    game = GameField()

    class Meta:
        model = Ladder
        fields = ["slug", "name", "game", "table_size"]
        fields += ["deals", "move_ms", "reserve_ms", "memory_mb"]
        labels = {"slug": "Short name", "name": "Title"}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        offer_games(self)


class CloseForm(forms.Form):
    games = forms.IntegerField(
        label="Games for each bot",
        initial=FINAL_GAMES,
        min_value=FEWEST_FINAL_GAMES,
        max_value=MOST_FINAL_GAMES,
        help_text="On average: close races get more. The final ends sooner if the order is sure.",
    )


class ReasonForm(forms.Form):
    reason = forms.CharField(max_length=200, help_text="Everyone can read it.")


class DisqualifyForm(ReasonForm):
    whole_player = forms.BooleanField(
        label="Disqualify the player or team: all their bots, in every game, and any later ones",
        required=False,
    )
