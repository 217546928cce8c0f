"""Reviews of Hungry Monkey: hidden cards sway no verdict, and mistakes get the right names."""

import random

import msgspec
import pytest

from arena_game import GAMES, RulesError
from arena_games.hungry_monkey.review.mistakes import is_small_change, mistake
from arena_games.hungry_monkey.tests.positions import hungry
from engine.records import GameRecord
from engine.review import review_game

GAME = GAMES["hungry-monkey"]


def after(players, deck, actions):
    state = GAME.replay(players, deck)
    for action in actions:
        state.apply(action)
    return state


def with_other_hidden_cards(state, rng):
    """The same game for all that seat 0 has seen, with many cards exchanged in the deck."""
    known = state.view(0), state.events(0)
    for _ in range(300):
        deck, (first, second) = state.chance.copy(), rng.sample(range(len(state.chance)), 2)
        deck[first], deck[second] = deck[second], deck[first]
        try:
            twin = after(state.players, deck, state.actions)
        except RulesError:
            continue
        # The order of its own draws is known to it too.
        if (twin.view(0), twin.events(0)) == known and views(twin) == views(state):
            state = twin
    return state


def views(state):
    """Every view that seat 0 had."""
    replayed, seen = GAME.replay(state.players, state.chance), []
    for action in state.actions:
        seen += [replayed.view(0)] if replayed.seat == 0 else []
        replayed.apply(action)
    return seen


@pytest.mark.parametrize(("players", "length"), [(2, 14), (4, 30)])
def test_changing_the_hidden_cards_changes_the_chances_but_no_verdict(players, length):
    rng = random.Random(players)
    state = GAME.deal(players, rng.randbytes(32))
    for _ in range(length):
        state.apply(rng.choice(state.legal_actions()))
    twin = with_other_hidden_cards(state, rng)
    assert twin.hands != state.hands
    assert all(row != other for row, other in zip(twin.rows, state.rows, strict=True))
    assert twin.draw_pile != state.draw_pile

    record = GameRecord.of(GAME, state)
    real = review_game(record, [0])
    other = review_game(msgspec.structs.replace(record, chance=twin.chance), [0])
    assert any(move.cost for move in real.moves)
    assert other.moves == real.moves
    assert other.chances != real.chances


@pytest.mark.parametrize(
    ("action", "best", "kind"),
    [
        ("play 5 M", "play 5", "wastes monkeys"),
        ("play M", "flip", "wastes monkeys"),
        ("play 5", "play M", "holds monkeys too long"),
        ("play M", "play M 9", "plays too few cards"),
        ("play 9 9", "play 9", "plays too many cards"),
        ("play 9", "play 4 4", "misses a Gang of Four"),
        ("play 9", "play 5", "plays too high a card"),
        ("play 5", "play 9", "plays too low a card"),
        ("play 11", "play 7", "plays tigers too soon"),
        ("play 9", "play 1", "holds ants too long"),
        ("play 9", "flip", "plays when it should flip"),
        ("flip", "play 9", "flips when it should play"),
        ("reveal 0", "reveal 1", "reveals the wrong card"),
    ],
)
def test_a_mistake_is_named_by_how_it_differs_from_the_best_move(action, best, kind):
    assert mistake(hungry("", pile="4 4"), action, best) == kind


def test_a_small_change_is_to_the_copies_or_the_monkeys_and_not_both():
    others = ["play 5 5", "play 5 M", "play 5 5 M", "play 5", "play 9", "play M", "flip"]
    assert [each for each in others if is_small_change("play 5", each)] == others[:2]
