"""What the forms for a ladder and for a tournament share: a game, and its terms."""

import json
from typing import Any

from django import forms

from tournaments.games.known import open_games
from tournaments.matches.terms import default_terms


def offer_games(form: forms.BaseModelForm[Any]) -> None:
    """Begin a new form with its game's terms, and tell game-terms.js those of every game."""
    games = open_games()
    told = {
        slug: {"defaults": default_terms(game), "sizes": game.table_sizes}
        for slug, game in games.items()
    }
    form.fields["game"].widget.attrs["data-games"] = json.dumps(told)
    if games and not form.instance.pk:
        game = games.get(form.initial.get("game", "")) or next(iter(games.values()))
        form.initial = {**form.initial, "game": game.slug, **default_terms(game)}
