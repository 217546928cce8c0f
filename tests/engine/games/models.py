"""What the property suite must be told about each game, from the game's own tests."""

from arena_game import GAMES
from arena_game.catalogue import import_part

MODELS = {slug: import_part(slug, "tests.model").Model for slug in GAMES}
