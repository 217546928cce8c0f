"""Opening ladders."""

from engine.games import GAMES
from tournaments.ladders.models import Ladder


def open_first_ladders() -> None:
    """A game with no ladder gets one for two seats, named as the game, and one for four."""
    Ladder.objects.bulk_create(
        Ladder(slug=slug, game=game, table_size=table_size)
        for game in GAMES
        if not Ladder.objects.filter(game=game).exists()
        for slug, table_size in [(game, 2), (f"{game}-4", 4)]
    )
