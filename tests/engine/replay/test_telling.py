import pytest

from engine.replay import Camera
from engine.replay.outcomes import result_of
from tests.engine.games.playing import seed
from tests.engine.replay.games import CHEEKY, HUNGRY


def told(game, state, actions, seat=None):
    camera = Camera(game, seat)
    camera.frame(state)
    texts = []
    for action in actions:
        state.apply(action)
        texts.append(camera.frame(state).text.replace("\N{NO-BREAK SPACE}", " "))
    return texts


def hungry(hand, pile="", row="4 5 6 9", draw=""):
    state = HUNGRY.deal(2, seed(0))
    state.hands[0], state.pile, state.draw_pile = hand.split(), pile.split(), draw.split()
    state.rows[0] = [None if card == "-" else card for card in row.split()]
    return state


def test_cheeky_monkey_is_told_move_by_move():
    story = [
        ("draw", "Seat 0 draws an elephant."),
        ("draw", "Seat 0 draws a dingo."),
        ("stop", "Seat 0 stops with two chips in front."),
        ("stack elephant", "Seat 0 stacks an elephant."),
        ("stack dingo", "Seat 0 stacks a dingo."),
        ("draw", "Seat 1 draws a dingo."),
        ("steal 0", "Seat 1 steals a dingo from seat 0."),
        ("draw", "Seat 1 draws a monkey."),
        ("swap 0", "Seat 1 swaps the monkey for seat 0’s elephant."),
        ("draw", "Seat 1 draws a second elephant and busts."),
        ("draw", "Seat 0 draws a seal."),
        ("stop", "Seat 0 stops with a chip in front."),
        ("tuck", "Seat 0 tucks a seal under its stack."),
    ]
    state = CHEEKY.replay(2, ["elephant", "dingo", "dingo", "monkey", "elephant", "seal"])
    actions, texts = zip(*story, strict=True)
    assert told(CHEEKY, state, actions) == list(texts)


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


def test_a_result_names_every_winner():
    assert result_of([2, 1], None, []).text == "Seat 1 wins."
    tie = result_of([1, 3, 1], [30, 9, 30], [])
    assert tie.text == "Seats 0 and 2 share first place with 30 points."
