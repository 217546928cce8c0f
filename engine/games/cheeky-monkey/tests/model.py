"""What the property suite must be told: the pieces, and what a seat cannot know."""

from collections import Counter
from itertools import chain

from arena_game import GAMES
from arena_games.cheeky_monkey.rules.chips import CHIP_COUNTS
from tests.engine.games.playing import play


class Model:
    box = Counter(CHIP_COUNTS)

    @staticmethod
    def pieces(state):
        return Counter(state.bag) + Counter(chain(state.front, *state.stacks))

    @staticmethod
    def twin(finished, length, seat, generator):
        """The game after `length` actions, but with other chips still to come."""
        actions = finished.actions[:length]
        future = generator.choices(list(CHIP_COUNTS), k=generator.randrange(20))
        chance = finished.chance[: actions.count("draw")] + future
        return play(GAMES["cheeky-monkey"].replay(finished.players, chance), *actions)
