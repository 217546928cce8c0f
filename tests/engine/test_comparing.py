"""Comparisons at larger tables and against rivals, on simulated games of known strengths."""

import math
from collections import Counter

import numpy as np
import pytest

from engine import sprt
from engine.comparing import Comparison
from engine.referee import BotResult, Contender, Limits, MatchResult
from engine.referee.parallel import Batch, Played
from engine.sprt import SequentialTest, Verdict
from tests.engine.rating.simulation import random_ranks


def comparison_of(elos, seats, **terms):
    """A bot's Elo stands in for its program."""
    test = SequentialTest(**terms)
    contenders = [Contender(f"bot {index}", elo) for index, elo in enumerate(elos)]
    whole = Batch("game", contenders, range(test.max_deals), b"", Limits())
    return Comparison(whole, seats, test, None)


def simulated(elos, seats, rng, **terms):
    comparison = comparison_of(elos, seats, **terms)
    for batch in comparison.batches():
        finishes = random_ranks([each.program for each in batch.contenders], len(batch.deals), rng)
        bots = [BotResult(each.name, 0, None, "", [], 0, 0, []) for each in batch.contenders]
        comparison.add(batch, Played(MatchResult([], 0, 0, finishes, bots)))
        if comparison.test.verdict is not Verdict.GO_ON:
            break
    return comparison


@pytest.mark.parametrize(
    ("rivals", "seats"), [([], 4), ([-250, 0, 200], 2), ([-300], 2), ([-100, 100], 3)]
)
def test_the_lead_is_on_the_ladders_scale(monkeypatch, rivals, seats):
    monkeypatch.setattr(sprt, "PLAIN_MISFIT", math.inf)  # so that it plays every deal
    rng = np.random.default_rng(3)
    found = simulated([100, 0, *rivals], seats, rng, elo=1, max_deals=1_200).test.difference
    assert found.low < 100 < found.high < found.low + 85
    assert found.elo == pytest.approx((found.low + found.high) / 2, abs=3)


def test_against_unequal_rivals_it_keeps_its_error_rates():
    rng, runs = np.random.default_rng(1), 150
    equal, ahead = (
        Counter(simulated([lead, 0, -200, 150], 2, rng, elo=120).test.verdict for _ in range(runs))
        for lead in (0, 120)
    )
    allowed = 0.05 * runs + 2 * (0.05 * 0.95 * runs) ** 0.5
    assert runs - equal[Verdict.NO_DIFFERENCE] <= allowed
    assert runs - ahead[Verdict.BETTER] <= allowed


def test_both_bots_get_the_same_deals_and_rivals_and_each_rival_as_many_seats():
    batches = list(comparison_of(range(5), 3, max_deals=150).batches())
    for new, old in zip(batches[::2], batches[1::2], strict=True):
        assert (new.deals, new.contenders[1:]) == (old.deals, old.contenders[1:])
        assert (new.contenders[0].name, old.contenders[0].name) == ("bot 0", "bot 1")
    assert [deal for batch in batches[::2] for deal in batch.deals] == list(range(150))
    seats = Counter(each.name for batch in batches for each in batch.contenders[1:])
    assert seats == {"bot 2": 8, "bot 3": 8, "bot 4": 8}


def test_the_cap_may_fall_within_a_round():
    comparison = simulated([0] * 5, 2, np.random.default_rng(2), max_deals=34)
    assert (comparison.test.is_capped, comparison.test.deals, comparison.games) == (True, 34, 136)
