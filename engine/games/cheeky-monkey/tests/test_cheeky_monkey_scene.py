from tests.engine.replay.games import CHEEKY, told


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
