"""Playing a subclass of Rules that has no folder."""

from arena_game.rules_game import RulesGame
from tests.engine.games.playing import random_steps


def game_of(rules, **settings):
    game = RulesGame(rules)
    vars(game).update({"slug": "small", "table_sizes": (2, 3), **settings})
    return game


def played_out(state, number=0):
    *_, state = random_steps(state, number)
    return state
