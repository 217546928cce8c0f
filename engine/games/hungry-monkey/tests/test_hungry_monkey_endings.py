"""The endings that the evaluator plays in numpy follow the rules, and each bot's own way."""

import random
from functools import cache
from itertools import chain, product

import numpy as np
import pytest
from msgspec.structs import replace

from arena_game import GAMES
from arena_games.hungry_monkey.evaluator import HungryMonkeyFeatures
from arena_games.hungry_monkey.evaluator import positions as at
from arena_games.hungry_monkey.evaluator.endings.learning import cards_of
from arena_games.hungry_monkey.evaluator.endings.lines import Lines
from arena_games.hungry_monkey.evaluator.endings.moves import Plays, Swaps
from arena_games.hungry_monkey.evaluator.endings.playing import turned_up
from arena_games.hungry_monkey.evaluator.endings.practice import played_out
from arena_games.hungry_monkey.evaluator.endings.ways import LOWEST_FIRST, PLANNING, odds_of, stored
from arena_games.hungry_monkey.evaluator.positions import Position, as_array
from arena_games.hungry_monkey.evaluator.practice import ENDINGS_AT_TWO_SEATS, whole_game
from arena_games.hungry_monkey.house import greedy
from engine.luck import evaluator_of
from engine.luck.meter import DEALS_TOGETHER
from engine.records import GameRecord

GAME = GAMES["hungry-monkey"]
FEATURES = HungryMonkeyFeatures(GAME)


def steps_in_endings(players, games):
    """Real moves: the position before, the move's cards, and the position after it."""
    rng = random.Random(players)
    for record in (whole_game(GAME, players, rng) for _ in range(games)):
        position = Position(state := GAME.replay(players, record.chance))
        for action in record.actions[:-1]:
            while position.new_cards[state.seat]:
                position.look()
            is_followed = not state.draw_pile and not action.startswith("play M ")
            was_peeking = state.effect == "snake"
            before, cards = position.packed(), cards_of(state, action)
            position.apply(action)
            if is_followed and not was_peeking and state.effect != "snake":  # lines never peek
                yield before, cards, position.packed()


@pytest.mark.parametrize(("players", "games"), [(2, 60), (4, 15)])
def test_lines_move_as_the_rules_do(players, games):
    before, cards, after = zip(*steps_in_endings(players, games), strict=True)
    before, cards, after = as_array(before), np.array(cards), as_array(after)
    lines = Lines.starting_at(before, players)
    assert (lines.packed() == before).all()
    lines = lines[lines.of(lines.spied) == 0]  # a swap forgets what a rival has seen
    checked = 0
    for moves in Plays(lines[lines.effect == 0]), Swaps(lines[lines.effect > 0]):
        is_chosen = moves.cards == cards[moves.lines.start[moves.line]]
        moved = moves.made(np.flatnonzero(is_chosen & ~moves.is_chance))
        assert (moved.packed() == after[moved.start]).all()
        checked += len(moved)
    assert checked > 0.7 * len(lines) > 500


def test_an_unknown_card_is_each_kind_in_proportion():
    positions = as_array([before for before, *_ in steps_in_endings(2, 3)])
    lines = Lines.starting_at(positions, 2)
    lines = lines[lines.of(lines.spied) == 0]
    line = lines[(lines.of(lines.hands) == 0) & (lines.of(lines.rows) >= 16**12)][np.array([0])]
    unknown = positions[line.start[0], at.UNKNOWN_CARDS]
    line.samples[:] = unknown.sum()
    seen = turned_up(line, 0)
    assert seen.samples.tolist() == unknown[unknown > 0].tolist()
    assert (seen.unknown + seen.turned_up == line.unknown).all()


def test_practice_endings_are_won_by_who_wins_by_the_rules():
    """The rows are taken away, so that nothing is left to chance."""
    starts, winners = [], []
    for number in range(40):
        position = Position(state := GAME.deal(2, number.to_bytes(32)))
        while state.draw_pile or any(position.new_cards):
            while position.new_cards[state.seat]:
                position.look()
            position.apply(greedy.choose(state.view(state.seat), state.legal_actions()))
        state.rows = [[None] * 4] * 2
        start = np.frombuffer(position.packed(), np.uint8)[None].copy()
        at.seats_of(start, 2)[..., at.ROW_UNKNOWN] = 0
        mover = state.seat
        if all(state.hands):
            while not state.over:
                state.apply(greedy.choose(state.view(state.seat), state.legal_actions()))
            starts.append(start)
            winners.append(state.out == [mover])
    ways = np.tile(stored(2 * LOWEST_FIRST), (len(starts), 2, 1))
    careless = np.zeros((len(starts), 2))
    _, ranks = played_out(np.vstack(starts), ways, careless, np.random.default_rng(0))
    assert 0 < sum(winners) < len(winners)
    assert (ranks[:, 0] < ranks[:, 1]).tolist() == winners


def highest_first(state):
    """A bot that is like no practice player."""
    legal, hand = state.legal_actions(), state.hands[state.seat]
    for card in reversed(hand):
        if card != "1" and (action := "play" + f" {card}" * hand.count(card)) in legal:
            return action
    return "skip" if state.effect else legal[0]


@cache
def match():
    """A block of deals between two such bots."""
    records = []
    for deal, leg in product(range(DEALS_TOGETHER), range(2)):
        state = GAME.deal(2, bytes([deal, leg]) * 16)
        while not state.over:
            state.apply(highest_first(state))
        records.append(GameRecord.of(GAME, state, deal=deal, leg=leg))
    return records


def test_a_bots_way_is_learnt_from_its_choices():
    choices = [FEATURES.choices(record)[0] for record in match()]
    way, later = FEATURES.habits(choices[:16], 2), list(chain(*choices[16:]))
    lines = Lines.starting_at(as_array([each.position for each in later]), 2)
    plays = Plays(lines[lines.effect == 0])
    is_chosen = (
        plays.cards == np.array([each.cards for each in later])[plays.lines.start[plays.line]]
    )
    learnt, usual = (
        odds_of(plays, np.tile(each, (len(later), 2, 1)))[is_chosen].mean()
        for each in (way, stored(PLANNING))
    )
    assert learnt > 0.75 > usual + 0.15


def test_luck_depends_on_earlier_deals_but_not_on_later_ones():
    records, evaluator = match()[:6], evaluator_of(GAME)
    luck = evaluator.luck(records)
    alone = evaluator.luck([replace(record, deal=None) for record in records])
    assert luck[:2] == pytest.approx(alone[:2], abs=1e-5)
    assert abs(luck[2:] - alone[2:]).max() > 0.05
    assert evaluator.luck(records[:3]) == pytest.approx(luck[:3], abs=1e-5)


def test_a_beginning_that_reaches_the_limit_on_turns_is_dealt_again(monkeypatch):
    monkeypatch.setattr("arena_games.hungry_monkey.rules.state.MAX_TURNS", 15)
    games = list(FEATURES.practise(2, "any", 10, random.Random(0), None))
    assert len(games) == 10 * ENDINGS_AT_TWO_SEATS
