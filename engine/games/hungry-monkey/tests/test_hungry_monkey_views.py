from arena_games.hungry_monkey.tests.positions import hungry
from tests.engine.games.playing import play

UNSEEN = ["?"] * 4


def test_a_view_shows_the_own_hand_sorted_and_only_counts_of_the_rest():
    state = play(hungry("11", pile="4", draw="M 10 2 6", row="4 - 6 9"), "play 11", "play 9")
    assert state.view(0) == {
        "seat": 0,
        "turns": 2,
        "hand": ["2", "10", "M"],
        "pile": ["9"],
        "top": "9",
        "discards": ["4", "11"],
        "draw_pile": 0,
        "hand_sizes": [3, 3],
        "rows": [["?", None, "?", "?"], UNSEEN],
        "out": [],
        "effect": None,
    }


def test_only_the_seat_that_peeks_sees_the_card():
    state = play(hungry("3 5", rivals=[("9", "4 11 6 9")]), "play 3", "peek 1 1")
    assert state.view(0)["rows"] == [UNSEEN, ["?", "11", "?", "?"]]
    assert state.view(1)["rows"] == [UNSEEN, UNSEEN]
    assert state.events(0, 1) == [{"seat": 0, "action": "peek 1 1", "card": "11"}]
    assert state.events(1, 1) == [{"seat": 0, "action": "peek 1 1"}]


def test_only_the_seat_that_swaps_sees_either_card():
    state = play(hungry("2 M", row="4 5 6 9"), "play 2", "swap M 2")
    assert state.view(0)["rows"][0] == ["?", "?", "M", "?"]
    assert state.view(1)["rows"][0] == UNSEEN
    assert state.events(0, 1) == [{"seat": 0, "action": "swap M 2", "card": "6"}]
    assert state.events(1, 1) == [{"seat": 0, "action": "swap ? 2"}]


def test_a_seat_knows_a_slot_until_its_owner_swaps_it():
    state = hungry("3 8 9", rivals=[("2 4 10", "5 6 7 9")])
    play(state, "play 3", "peek 1 0", "play 4", "play 8", "play 2")
    assert state.view(0)["rows"][1] == ["5", "?", "?", "?"]
    play(state, "swap 10 0")
    assert state.view(0)["rows"][1] == UNSEEN


def test_a_revealed_slot_is_gone_for_everyone():
    state = play(hungry("", row="4 5 6 9"), "reveal 1")
    assert state.view(0)["rows"][0] == state.view(1)["rows"][0] == ["?", None, "?", "?"]
    assert state.events(1) == [{"seat": 0, "action": "reveal 1", "card": "5"}]


def test_everyone_sees_the_cards_picked_up_a_failed_one_included():
    flipped = play(hungry("2", pile="9 10", draw="7"), "flip")
    assert flipped.events(1) == [
        {"seat": 0, "action": "flip", "card": "7", "took": ["9", "10", "7"]}
    ]
    taken = play(hungry("2", pile="9"), "take")
    assert taken.events(1) == [{"seat": 0, "action": "take", "took": ["9"]}]
    by_ant = play(hungry("1", pile="9"), "play 1")
    assert by_ant.events(1) == [{"seat": 0, "action": "play 1", "took": ["9"]}]


def test_an_event_says_when_the_pile_was_cleared():
    state = play(hungry("5 5 5 5 11"), "play 5 5 5 5", "play 11")
    assert [event["cleared"] for event in state.events(1)] == [True, True]


def test_an_event_has_no_empty_keys_and_never_names_the_cards_drawn():
    state = play(hungry("1", draw="4 5 6"), "play 1")
    assert state.events(0) == state.events(1) == [{"seat": 0, "action": "play 1"}]
