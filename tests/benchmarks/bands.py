"""How often a bot gets the wrong band, and what it costs to mark a class.

    python -m tests.benchmarks.bands [RUNS [GAME...]]

Deals are drawn from real games, and their luck is taken out match by match, as in marking. A fixed
number of deals is given the same adjusted scores. Exits 1 if a target is missed.
"""

import math
import os
import sys
from functools import cache
from statistics import NormalDist, fmean
from typing import NamedTuple

import numpy as np

from arena_game import GAMES
from engine.banding import MARGIN, WRONG_BANDS, Threshold, assess
from engine.luck import evaluator_of
from engine.luck.adjusting import Adjuster
from engine.luck.meter import LuckMeter
from engine.programs import Program, house_program
from engine.referee import Contender, Limits, play_match
from engine.sandbox import Sandbox
from engine.scheduling.costs import STORING_SECONDS
from engine.scoring import game_scores
from tests.benchmarks.luck import games
from tests.benchmarks.targets import at_most

RUNS = 400
POOL_DEALS = 400
PAIRS = ["expert expert~3", "greedy greedy~5", "expert greedy", "greedy random", "quitter greedy"]
BANDS = [Threshold("random", 0.7), Threshold("greedy", 0.5), Threshold("expert", 0.45)]
# By rival, the real matches that stand for a pupil who plays as random, greedy and expert do.
LEVELS = {
    "random": ["random~0 random", "greedy random", "expert random"],
    "greedy": ["random greedy", "greedy~5 greedy", "expert greedy"],
    "expert": ["random expert", "greedy expert", "expert~3 expert"],
}
PUPILS, CLASSES = 120, 5
SHARE_OF_GAMES = 0.333
TIMED_DEALS = 10
THINKER = """
import json, random, sys, time
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "turn":
        until = time.process_time() + 0.01
        while time.process_time() < until:
            pass
        print(json.dumps({"action": random.choice(message["legal"])}), flush=True)
"""


class Deals(NamedTuple):
    """Real deals of a bot against a rival, and how likely each is to be drawn."""

    ranks: np.ndarray  # by deal, leg and contender
    controls: np.ndarray
    raw: np.ndarray
    chances: np.ndarray
    betas: np.ndarray

    @property
    def true_score(self):
        return self.raw @ self.chances

    def mixed(self, other, share):
        """A bot that plays this share of its deals as the other does."""
        joined = map(np.concatenate, zip(self[:3], other[:3], strict=True))
        chances = np.concatenate([(1 - share) * self.chances, share * other.chances])
        return Deals(*joined, chances, self.betas)

    def match(self, deals, rng, *, adjusted=True):
        drawn = rng.choice(len(self.raw), deals, p=self.chances)
        if not adjusted:
            return self.raw[drawn].tolist()
        taken = Adjuster(self.betas, 2).add(self.ranks[drawn].tolist(), self.controls[drawn])
        return (self.raw[drawn] - taken.mean(axis=(1, 2)) / 2).tolist()


@cache
def real_deals(slug, pair):
    names = pair.split()
    order = slice(None, None, 1 if names == sorted(names) else -1)  # both share one set of games
    ranks = np.array(games.finishes(slug, names[order], POOL_DEALS))[..., order]
    luck = games.controls(slug, names[order], POOL_DEALS)[..., order, order]
    raw = np.array([fmean(game_scores(leg)[0] for leg in deal) for deal in ranks.tolist()])
    luck = luck - luck.mean(axis=(0, 1))  # in real play its mean is zero
    chances = np.full(POOL_DEALS, 1 / POOL_DEALS)
    return Deals(ranks, luck, raw, chances, evaluator_of(GAMES[slug]).betas(2))


def mark(thresholds, against, rng, *, adjusted=True):
    """The final assessment, and the matches that it took, each as its rival and its deals."""
    scores, matches = {rival: [] for rival in against}, []
    while not (assessment := assess(thresholds, scores)).is_final:
        for rival, deals in assessment.more.items():
            scores[rival] += against[rival].match(deals, rng, adjusted=adjusted)
            matches.append((rival, deals))
    return assessment, matches


def wrong_bands(slug, runs):
    """The worst case: each bot is `MARGIN` above its own band, and as far below the next."""
    print("bot, rival        score   luck taken out: wrong  deals   no evaluator: wrong  deals")
    rates, rng = [], np.random.default_rng(1)
    for pair in PAIRS:
        deals = real_deals(slug, pair)
        bands = [Threshold(pair, min(deals.true_score + by, 1)) for by in (-MARGIN, MARGIN)]
        print(f"{pair:17} {deals.true_score:5.1%}", end="")
        for adjusted in (True, False):
            marked = [mark(bands, {pair: deals}, rng, adjusted=adjusted) for _ in range(runs)]
            rates.append(fmean(assessment.band != 0 for assessment, _ in marked))
            played = fmean(sum(n for _, n in matches) for _, matches in marked)
            print(f"{rates[-1]:23.2%} {played:6.0f}", end="", flush=True)
        print()
    by_chance = 2.5 * math.sqrt(WRONG_BANDS / runs)
    return [
        at_most("Wrong bands, over all pairs", fmean(rates), WRONG_BANDS),
        at_most("Wrong bands, in the worst pair", max(rates), round(WRONG_BANDS + by_chance, 3)),
    ]


def pupil(slug, skill):
    """A pupil's deals against each rival. A skill of 0 is random, 1 is greedy and 2 is expert."""
    level, against = min(int(skill), 1), {}
    for rival, pairs in LEVELS.items():
        weaker, stronger = (real_deals(slug, pair) for pair in pairs[level : level + 2])
        against[rival] = weaker.mixed(stronger, skill - level)
    return against


def fixed_deals(pupils, band, rng):
    """The deals in one match that keep the error rate for the pupil who is nearest the band."""
    against = (each[band.rival] for each in pupils)
    nearest = min(against, key=lambda deals: abs(deals.true_score - band.score))
    spread = np.std(nearest.match(4000, rng))
    return math.ceil((NormalDist().inv_cdf(1 - WRONG_BANDS) * spread / MARGIN) ** 2)


def a_class(slug):
    rng = np.random.default_rng(2)
    pupils = [pupil(slug, skill) for skill in np.linspace(0, 2, PUPILS)]
    played, wrong, flagged, longest = [], [], 0, 0
    for against in pupils * CLASSES:
        assessment, matches = mark(BANDS, against, rng)
        leads = [against[band.rival].true_score - band.score for band in BANDS]
        if min(map(abs, leads)) >= MARGIN:
            right = max((at for at, lead in enumerate(leads) if lead > 0), default=None)
            wrong.append(assessment.band != right)
        played += matches
        flagged += assessment.is_flagged
        longest = max(longest, sum(deals for _, deals in matches))
    fixed = [(band.rival, fixed_deals(pupils, band, rng)) for band in BANDS]
    deals, fixed_total = sum(n for _, n in played) / PUPILS / CLASSES, sum(n for _, n in fixed)
    print(
        f"A class of {PUPILS}: {deals:.0f} deals a pupil, and {longest} at most. A fixed number "
        f"is {fixed_total}.\n{flagged / CLASSES:.1f} pupils are flagged. Of {len(wrong)} markings "
        f"that were {MARGIN:.0%} or more from every band, {sum(wrong)} were wrong."
    )
    costs = {rival: cost_of_a_match(slug, rival) for rival in LEVELS}
    for label, matches, times in [
        ("bands", played, 1 / CLASSES),
        ("a fixed number", fixed, PUPILS),
        ("the default gauntlet", [(rival, GAMES[slug].deals) for rival in LEVELS], PUPILS),
    ]:
        seconds = sum(costs[rival] @ (1, deals) for rival, deals in matches)
        print(f"Core-hours at 10 ms a move, with {label}: {times * seconds / 3600:.1f}")
    return [at_most("Share of a fixed number's games", deals / fixed_total, SHARE_OF_GAMES)]


def cost_of_a_match(slug, rival):
    """The CPU seconds to start a sandboxed match, and for each deal, its luck included."""
    game, thinker = GAMES[slug], Program({"main.py": THINKER.encode()}, "main.py")
    contenders = [Contender("thinker", thinker), Contender(rival, house_program(slug, rival))]

    def seconds(deals):
        began, meter = sum(os.times()[:4]), LuckMeter(game, 2)
        terms = {"deals": deals, "seed": bytes(32), "limits": Limits.of(game)}
        result = play_match(game, contenders, **terms, launcher=Sandbox(), on_game=meter.add)
        meter.luck(result.finishes)
        assert not any(bot.faults for bot in result.bots)
        return sum(os.times()[:4]) - began

    short, long = seconds(1), seconds(1 + TIMED_DEALS)
    a_deal = (long - short) / TIMED_DEALS
    return np.array([max(short - a_deal, 0) + STORING_SECONDS, a_deal])


def main(runs=RUNS, *slugs):
    met = []
    for slug in slugs or ["cheeky-monkey", "hungry-monkey"]:
        print(f"\n{slug}")
        met += wrong_bands(slug, int(runs)) + a_class(slug)
    return not all(met)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
