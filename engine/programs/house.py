"""The house bots, as programs like any other."""

from pathlib import Path

import bots.house
from arena_game import GAMES

from .program import Program, ProgramError, quoted
from .reading import read_path

HOUSE = Path(bots.house.__file__).parent


def house_bots(game_slug: str) -> list[str]:
    """The names of a game's house bots, in alphabetical order."""
    return sorted(_sources(game_slug))


def house_program(game_slug: str, name: str) -> Program:
    sources = _sources(game_slug)
    if name not in sources:
        choices = ", ".join(sorted(sources))
        raise ProgramError(f"There is no house bot {quoted(name)}. Choose from: {choices}.")
    return read_path(sources[name])


def _sources(game_slug: str) -> dict[str, Path]:
    """The file of each house bot, by name. A game with its own anchor gets no search bot."""
    game = GAMES[game_slug]
    own = {path.stem: path for path in (game.folder / "house").glob("[!_.]*.py")}
    general = {"random": HOUSE / "random_bot.py"}
    if game.can_sample and game.anchor not in own:
        general["search"] = HOUSE / "search_bot.py"
    return general | own
