"""Matches between bots of any true Elo, with their luck: from real games, or simulated."""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from arena_game import GAMES
from engine.luck import evaluator_of
from engine.luck.adjusting import Adjuster, evenness_of
from engine.luck.stored import UNIT, MatchLuck
from engine.rating.scale import expected_score
from engine.rating.tally import tally_match
from tests.benchmarks.luck import games
from tests.engine.rating.simulation import Ladder, random_ranks

GAME = "cheeky-monkey"
# The real matches that are drawn from, with their deals: between close bots, and then far ones.
CLOSE = {
    ("expert", "expert~3"): 500,
    ("counter", "greedy"): 500,
    ("trader", "greedy"): 500,
    ("greedy", "greedy~5"): 500,
}
FAR = {("expert", "greedy"): 400, ("greedy", "random"): 400}
SCORE_STEP = 0.02
TOP_SCORE = 0.96


class Deals(NamedTuple):
    finishes: list  # by deal, leg and contender
    controls: np.ndarray | None = None  # by deal, leg, control, contender and rival


class SimulatedDeals:
    """Independent games, of whose variance the luck explains all but 1/`reduction`."""

    betas = np.ones(1)

    def __init__(self, reduction=1.0):
        self._explained = 1 - 1 / reduction

    def has_luck(self, seats):
        return self._explained > 0

    def draw(self, elos, deals, rng):
        finishes, share = random_ranks(elos, deals, rng), self._explained
        if not share:
            return Deals(finishes)
        ranks = np.array(finishes)
        leads = np.sign(ranks[..., None, :] - ranks[..., None])
        means = np.array([[2 * expected_score(a, b) - 1 for b in elos] for a in elos])
        noise = np.triu(rng.normal(size=leads.shape), 1) * np.sqrt(1 - means**2)
        noise = np.sqrt(share * (1 - share)) * (noise - noise.swapaxes(-1, -2))
        return Deals(finishes, (share * (leads - means) + noise)[:, :, None])


class RealDeals:
    """Real paired deals at two seats, drawn with the weights that give a pair its true score.

    They come from the real matches whose own score is nearest. The weights are the most even ones
    under which the score is right and the luck has a mean of zero, as it has in real play. Larger
    tables are simulated, and raw. The evaluator has `match_deals` to learn the bots' habits in.
    """

    def __init__(self, game=GAME, close=CLOSE, far=FAR, match_deals=games.DEALS_IN_A_FILE):
        self._game, self._match_deals = game, match_deals
        evaluator = evaluator_of(GAMES[game])
        self.betas = evaluator.betas(2) if evaluator else None
        close = [self._deals(*match) for match in close.items()]
        both_ways = [*close, *((ranks[..., ::-1], -luck) for ranks, luck in close)]
        self._pools = [tuple(map(np.concatenate, zip(*both_ways, strict=True)))]
        self._pools += [self._deals(*match) for match in far.items()]
        self._weighted = cache(self._weighted)

    def has_luck(self, seats):
        return seats == 2 and self.betas is not None

    def draw(self, elos, deals, rng):
        if len(elos) > 2:
            return Deals(random_ranks(elos, deals, rng))
        order = slice(None, None, 1 if elos[0] >= elos[1] else -1)
        steps = min(expected_score(*elos[order]), TOP_SCORE) / SCORE_STEP
        ranks, luck, bounds = self._weighted(int(steps + rng.random()))
        drawn = np.searchsorted(bounds, rng.random(deals) * bounds[-1])
        controls = luck[drawn][..., order, order] if self.betas is not None else None
        return Deals(ranks[drawn][..., order].tolist(), controls)

    def _deals(self, names, deals):
        ranks = np.array(games.finishes(self._game, names, deals))
        if self.betas is None:
            return ranks, np.zeros((deals, 2, 0, 2, 2))
        return ranks, games.controls(self._game, names, deals, self._match_deals)

    def _weighted(self, steps):
        score = steps * SCORE_STEP
        ranks, luck = min(self._pools, key=lambda pool: abs(_scores(pool[0]).mean() - score))
        offsets = np.column_stack([_scores(ranks) - score, luck[..., 0, 1].mean(axis=1)])
        return ranks, luck, np.cumsum(_centring_weights(offsets))


def _scores(ranks):
    return (1 + np.sign(ranks[..., 1] - ranks[..., 0]).mean(axis=1)) / 2


def _centring_weights(offsets):
    """The weights of greatest entropy under which each column has a mean of zero."""
    tilt = np.zeros(offsets.shape[1])
    for _ in range(200):
        weights = softmax(offsets @ tilt)
        means = weights @ offsets
        if np.abs(means).max() < 1e-7:
            return weights
        tilt -= np.linalg.lstsq((offsets.T * weights) @ offsets, means)[0]
    raise ValueError("The real deals are too far from the score that is asked of them.")


class AdjustedLadder(Ladder):
    """A ladder of bots with true `elos`, which takes luck out as the service does.

    At two seats, `extra[a, b]` is the Elo by which a does better against b than against others.
    """

    def __init__(self, source, elos, owners, *, seed, extra=None, **terms):
        super().__init__(None, owners, seed=seed, **terms)
        self.source, self.elos, self.extra = source, elos, extra
        self.chance = np.random.default_rng([seed, self.seats])

    def true_elos(self, table):
        elos = [self.elos[version] for version in table]
        if self.extra is not None:
            elos[0] += self.extra[table]
        return elos

    def record(self, table, deals=None):
        finishes, controls = self.source.draw(
            self.true_elos(table), deals or self.deals, self.chance
        )
        luck = None
        if controls is not None:
            adjuster = Adjuster(self.source.betas, self.seats, evenness_of(self.estimates(table)))
            units = (adjuster.add(finishes, controls) / UNIT).round().astype(int)
            luck = MatchLuck("", units.tolist()).by_deal()
        self.count(table, tally_match(finishes, luck=luck))


def wrong_share(truth, ratings):
    """The share of pairs that the ratings put in the wrong order."""
    truth, ratings = np.asarray(truth), np.asarray(ratings)
    first, second = np.triu_indices(len(truth), 1)
    return np.mean((truth[first] - truth[second]) * (ratings[first] - ratings[second]) <= 0)
