"""The rules of every game. Standard library and relative imports only, so bots can carry them."""

from .cheeky_monkey import CheekyMonkey
from .contract import Game, IllegalActionError, RulesError, State
from .hungry_monkey import HungryMonkey

__all__ = ["GAMES", "Game", "IllegalActionError", "RulesError", "State"]

GAMES: dict[str, Game] = {game.slug: game for game in (CheekyMonkey(), HungryMonkey())}
