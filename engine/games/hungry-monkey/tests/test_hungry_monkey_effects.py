import pytest

from arena_games.hungry_monkey.tests.positions import hungry
from tests.engine.games.playing import play

NO_ROW = "- - - -"


class TestGangOfFour:
    @pytest.mark.parametrize(
        ("pile", "cards"),
        [
            ("4 5 5 5", "5"),
            ("4 5 5 5", "5 5"),
            ("4 M", "5 5 M"),
            ("4 5 M 5", "M"),
            ("", "M M M M"),
            ("M M", "M M"),
        ],
    )
    def test_a_run_of_four_or_more_discards_the_pile_and_the_seat_moves_again(self, pile, cards):
        state = play(hungry(cards, pile), f"play {cards}")
        assert (state.pile, state.seat, state.turns) == ([], 0, 1)
        assert state.discards == f"{pile} {cards}".split()

    def test_a_broken_run_is_no_gang(self):
        assert play(hungry("5", pile="5 8 5 5"), "play 5").discards == []

    @pytest.mark.parametrize("animal", ["1", "2", "3", "11"])
    def test_no_effect_fires(self, animal):
        gang = " ".join([animal] * 4)
        state = play(hungry(f"{gang} M", pile="2 1"), f"play {gang}")
        assert (state.hands[0], state.effect, state.seat) == (["M"], None, 0)

    def test_a_flip_can_complete_it(self):
        assert play(hungry("2", pile="5 5 5", draw="M"), "flip").discards == ["5", "5", "5", "M"]


class TestAnt:
    def test_it_takes_every_card_under_the_run(self):
        state = play(hungry("1 M", pile="4 9 M"), "play 1 M")
        assert (state.hands[0], state.pile, state.seat) == (["4", "9"], ["M", "1", "M"], 1)

    def test_its_cards_count_before_the_seat_draws(self):
        assert play(hungry("1 5 5", pile="9", draw="2"), "play 1").draw_pile == ["2"]

    def test_it_keeps_a_seat_from_going_out_unless_nothing_lies_under_it(self):
        assert play(hungry("1", pile="9", row=NO_ROW), "play 1").out == []
        assert play(hungry("1", pile="1", row=NO_ROW), "play 1").out == [0]


class TestSparrow:
    def test_only_swaps_with_the_own_row_and_skipping_are_open(self):
        state = play(hungry("2 5 5 M", row="- 4 - 9", draw="6"), "play 2")
        assert state.view(0)["effect"] == "sparrow"
        assert state.legal_actions() == ("swap 5 1", "swap 5 3", "swap M 1", "swap M 3", "skip")

    def test_the_cards_change_places_and_only_then_does_the_seat_draw(self):
        state = play(hungry("2 5 M", row="- 4 - 9", draw="6"), "play 2")
        assert state.hands[0] == ["5", "M"]
        play(state, "swap M 1")
        assert (state.hands[0], state.rows[0]) == (["4", "5", "6"], [None, "M", None, "9"])
        assert (state.seat, state.turns) == (1, 1)

    def test_it_fires_once_for_several_sparrows(self):
        state = play(hungry("2 2 5"), "play 2 2", "skip")
        assert (state.seat, state.effect, state.hands[0]) == (1, None, ["5"])

    @pytest.mark.parametrize(("hand", "row"), [("2", "4 5 6 9"), ("2 5", NO_ROW)])
    def test_it_needs_a_hand_card_and_a_face_down_card(self, hand, row):
        assert play(hungry(hand, row=row), "play 2").seat == 1


class TestSnake:
    def test_only_peeks_at_any_seats_row_and_skipping_are_open(self):
        state = play(hungry("3", row="- 4 - -", rivals=[("9", "5 - - 6")], draw="6"), "play 3")
        assert state.view(0)["effect"] == "snake"
        assert state.legal_actions() == ("peek 0 1", "peek 1 0", "peek 1 3", "skip")
        assert play(state, "peek 1 3").seat == 1

    def test_a_seat_that_is_going_out_does_not_peek(self):
        assert play(hungry("3", row=NO_ROW), "play 3").over

    def test_it_needs_a_face_down_card_somewhere(self):
        assert play(hungry("3 5", row=NO_ROW, rivals=[("9", NO_ROW)]), "play 3").seat == 1


def test_the_mongoose_moves_again_after_the_seat_has_drawn():
    state = play(hungry("7 7 9", draw="4 5"), "play 7 7")
    assert (state.seat, state.turns, state.hands[0]) == (0, 1, ["4", "5", "9"])
    assert play(state, "play 9").seat == 1


def test_the_tiger_discards_the_pile_and_the_next_seat_moves():
    state = play(hungry("11", pile="4 10"), "play 11")
    assert (state.pile, state.discards, state.seat) == ([], ["4", "10", "11"], 1)


@pytest.mark.parametrize("card", ["4", "5", "6", "8", "9", "10", "M"])
def test_other_cards_just_pass_the_turn(card):
    state = play(hungry(f"{card} M"), f"play {card}")
    assert (state.pile, state.hands[0], state.seat) == ([card], ["M"], 1)


@pytest.mark.parametrize(("pile", "effect"), [("2", "sparrow"), ("3", "snake"), ("7", None)])
def test_a_monkey_fires_the_effect_of_the_animal_under_it(pile, effect):
    state = play(hungry("5 M", pile), "play M")
    assert (state.seat, state.effect) == (0, effect)
