import pytest

from tests.engine.games.playing import seed
from tests.engine.replay.games import HUNGRY, told


def hungry(hand, pile="", row="4 5 6 9", draw=""):
    state = HUNGRY.deal(2, seed(0))
    state.hands[0], state.pile, state.draw_pile = hand.split(), pile.split(), draw.split()
    state.rows[0] = [None if card == "-" else card for card in row.split()]
    return state


@pytest.mark.parametrize(
    ("position", "action", "text"),
    [
        (["5 5 M"], "play M 5 5", "plays two rabbits (5) with a monkey under"),
        (["6 M M"], "play M 6 M", "plays an owl (6) with a monkey under and a monkey over"),
        (["M", "7"], "play M", "plays a monkey and moves again"),
        (["11", "9"], "play 11", "plays a tiger (11) and clears the pile"),
        (
            ["11", "M M M"],
            "play 11",
            "plays a tiger (11), clears the pile with a Gang of Four and moves again",
        ),
        (["1", "4 9"], "play 1", "plays an ant (1) and picks up two cards from under the run"),
        (["7", "", "- - - -"], "play 7", "plays a mongoose (7) and is out"),
        (["4", "9"], "take", "cannot play and picks up a card"),
        (["", "4"], "reveal 3", "reveals a crocodile (9) in slot 3"),
        (
            ["4", "9", "4 5 6 9", "5"],
            "flip",
            "flips a rabbit (5), which does not fit, and picks up two cards",
        ),
    ],
)
def test_hungry_monkey_tells_what_came_of_a_move(position, action, text):
    assert told(HUNGRY, hungry(*position), [action]) == [f"Seat 0 {text}."]


@pytest.mark.parametrize(
    ("actions", "to_itself", "to_a_rival"),
    [
        (
            ["play 2", "swap 3 1"],
            "swaps a snake (3) for a rabbit (5) in slot 1",
            "swaps a card for the one in slot 1",
        ),
        (
            ["play 3", "peek 0 2"],
            "peeks at its own slot 2 and sees an owl (6)",
            "peeks at its own slot 2",
        ),
        (["play 3", "skip"], "does not peek", "does not peek"),
    ],
)
def test_a_secret_is_told_only_to_those_who_saw_it(actions, to_itself, to_a_rival):
    texts = [told(HUNGRY, hungry("2 3"), actions, seat)[-1] for seat in (None, 0, 1)]
    assert texts == [f"Seat 0 {text}." for text in (to_itself, to_itself, to_a_rival)]
