"""Hungry Monkey's evaluator: its luck has no bias, and explains much of a result."""

import random
import zlib
from itertools import permutations

import numpy as np
import pytest

from arena_game import GAMES
from arena_game.folders import WEIGHTS
from arena_games.hungry_monkey.evaluator import HungryMonkeyFeatures
from arena_games.hungry_monkey.evaluator.chance import events_of
from arena_games.hungry_monkey.evaluator.positions import Position
from arena_games.hungry_monkey.house import greedy
from arena_games.hungry_monkey.rules.state import HungryMonkeyState
from engine.luck import evaluator_of
from engine.luck.evaluator import Evaluator
from engine.luck.features import result_of
from engine.luck.weights import Weights
from engine.records import FaultKind, FaultMark, GameRecord, check_record

GAME = GAMES["hungry-monkey"]
FEATURES = HungryMonkeyFeatures(GAME)


class AnyDeck(HungryMonkeyFeatures):
    def chance_events(self, record):
        return events_of(HungryMonkeyState(record.players, record.chance), record.actions)


def every_order(size, common, rare):
    """Each order of a small deck that has one of each rare card. All are equally likely."""
    for places in permutations(range(size), len(rare)):
        by_place = dict(zip(places, rare, strict=True))
        yield [by_place.get(place, common) for place in range(size)]


def played_erratically(players, deck, fault_one_in):
    """Each move, and each fault, depends on all that its seat has seen."""
    state, faults = HungryMonkeyState(players, deck), {}
    while not state.over:
        seat, legal = state.seat, state.legal_actions()
        whim = random.Random(zlib.crc32(repr((state.view(seat), state.events(seat))).encode()))
        if fault_one_in and len(legal) > 1 and not whim.randrange(fault_one_in):
            faults.setdefault(seat, FaultMark.of_fault(seat, FaultKind.CRASH, len(state.actions)))
        state.apply(whim.choice(legal))
    return GameRecord.of(GAME, state, faults=list(faults.values()))


def greedy_move(state):
    return greedy.choose(state.view(state.seat), state.legal_actions())


def played_greedily(players, number):
    state = GAME.deal(players, number.to_bytes(32))
    while not state.over:
        state.apply(greedy_move(state))
    return GameRecord.of(GAME, state)


@pytest.mark.parametrize(
    ("players", "size", "common", "rare", "fault_one_in"),
    [
        (2, 17, "2", ["3", "11"], 0),  # swaps of unknown cards, and of cards that were peeked at
        (2, 17, "3", ["2", "M"], 8),  # peeks
        (2, 17, "7", ["1", "10"], 4),  # moves in a row
        (3, 24, "3", ["10"], 8),
        (6, 44, "2", ["11"], 0),
    ],
)
def test_luck_sums_to_zero_over_every_order_of_a_deck(players, size, common, rare, fault_one_in):
    weights = Weights.from_bytes((GAME.folder / WEIGHTS).read_bytes())
    decks = every_order(size, common, rare)
    records = [played_erratically(players, deck, fault_one_in) for deck in decks]
    luck = Evaluator(AnyDeck(GAME), weights, "").luck(records)
    assert any(record.faults for record in records) == bool(fault_one_in)
    assert luck.std() > 0.01
    assert abs(luck.mean(axis=0)).max() < 1e-6


@pytest.mark.parametrize("players", GAME.table_sizes)
def test_the_outcome_that_came_is_a_position_of_the_game(players):
    [record] = FEATURES.test_games(players, "any", 1, random.Random(players), None)
    position = Position(GAME.replay(players, record.chance))
    seen = set()
    for action in record.actions:
        while position.new_cards[position.state.seat]:
            position.look()
            seen.add(position.packed())
        position.note_habits(action)
        position.apply(action)
        seen.add(position.packed())
    events = FEATURES.chance_events(record)
    assert {row.tobytes() for row in events.positions[events.starts + events.came]} <= seen
    assert np.add.reduceat(events.odds, events.starts) == pytest.approx(1)


@pytest.mark.parametrize(("players", "games"), [(2, 80), (3, 30), (4, 16), (5, 10), (6, 8)])
def test_the_shipped_weights_explain_much_of_greedys_results(players, games):
    records = [played_greedily(players, number) for number in range(games)]
    results = np.array([result_of(GAME, record) for record in records])
    luck = evaluator_of(GAME).luck(records)[:, 0]
    assert results.var() / (results - luck).var() > 1.5


def test_practice_games_follow_from_their_seed():
    once, again = (list(FEATURES.practise(3, "any", 3, random.Random(1), None)) for _ in range(2))
    assert [record for record, _ in once] == [record for record, _ in again]
    for (_, first), (_, second) in zip(once, again, strict=True):
        assert np.array_equal(first.positions, second.positions)


def test_the_games_that_a_fit_is_tested_on_are_legal():
    for record in FEATURES.test_games(3, "any", 5, random.Random(1), None):
        check_record(record)
