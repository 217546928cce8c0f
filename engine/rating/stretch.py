"""How far the Elo scale is stretched for a game that is scored by points.

Its scores lie close to 50%, since few games end near the bounds. The stretch makes the luck of one
game, in Elo, that of a game which is won or lost outright. So a lead of 35 Elo takes about as many
games to show in every game, however wide its bounds are.
"""

import math
import random
from functools import cache
from itertools import combinations
from statistics import fmean

from arena_game import Game, GameError
from engine.scoring import finishes, halves

GAMES_SAMPLED = 400
LEAST_GAMES_SAMPLED = 20
ACTIONS_SAMPLED = 20_000  # after these, a game of many moves is sampled no further
MOST_STRETCH = 1_000.0


@cache
def stretch_of(game: Game, table_size: int) -> float | None:
    """The stretch, to two digits, from seeded random play. None for a game scored by ranks."""
    if game.points_at(table_size) is None:
        return None
    try:
        luck = math.sqrt(fmean(lead**2 for lead in _random_leads(game, table_size)))
    except Exception as error:
        raise GameError.of(error) from error
    # Where random play always ties, it shows nothing of the stakes.
    return float(f"{min(1 / luck, MOST_STRETCH):.2g}") if luck else 1.0


def _random_leads(game: Game, table_size: int) -> list[float]:
    """The lead of each two seats in each game, as a share of the greatest possible."""
    rng = random.Random(0)
    leads = []
    actions = 0
    for played in range(GAMES_SAMPLED):
        if played >= LEAST_GAMES_SAMPLED and actions >= ACTIONS_SAMPLED:
            break
        state = game.deal(table_size, rng.randbytes(32))
        while not state.over and len(state.actions) < game.move_cap:
            state.apply(rng.choice(state.legal_actions()))
        actions += len(state.actions)
        ended = finishes(state.ranks(), state.scores(), (), game.points_at(table_size))
        leads += [halves(one, other) - 1 for one, other in combinations(ended, 2)]
    return leads
