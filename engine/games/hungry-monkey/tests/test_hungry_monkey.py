"""The deal, the actions and the end. Effects and knowledge have their own files."""

import pytest

from arena_game import GAMES, RulesError
from arena_games.hungry_monkey.rules.cards import CARDS, DECK, run_length, top_animal
from arena_games.hungry_monkey.tests.positions import hungry
from tests.engine.games.playing import play, seed

GAME = GAMES["hungry-monkey"]
NO_ROW = "- - - -"


class TestTheDeal:
    def test_the_deck_is_six_each_of_eleven_animals_and_the_monkey(self):
        cards = ["1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "11", "M"]
        assert sorted(GAME.deal(2, seed(0)).chance) == sorted(cards * 6)

    def test_each_seat_gets_three_cards_then_its_row_and_the_draw_pile_follows(self):
        state = GAME.replay(2, CARDS * 6)
        assert state.hands == [["1", "2", "3"], ["8", "9", "10"]]
        assert state.rows == [["4", "5", "6", "7"], ["11", "M", "1", "2"]]
        assert state.draw_pile[:3] == ["3", "4", "5"]

    @pytest.mark.parametrize(("players", "cards"), [(2, 16), (3, 24), (4, 32), (5, 37), (6, 30)])
    def test_the_bad_kitty_ends_the_draw_pile(self, players, cards):
        assert GAME.deal(players, seed(0)).view(0)["draw_pile"] == cards

    @pytest.mark.parametrize("deck", [DECK[1:], (*DECK, "M"), (*DECK[1:], "M")])
    def test_a_recorded_deck_must_be_the_real_one(self, deck):
        with pytest.raises(RulesError, match="72 cards"):
            GAME.replay(2, deck)


class TestThePile:
    @pytest.mark.parametrize(
        ("pile", "top", "run"),
        [
            ("", None, 0),
            ("M M", None, 2),
            ("4 5", "5", 1),
            ("4 5 M", "5", 2),
            ("4 M 5", "5", 2),
            ("5 1 M 5 M", "5", 3),
        ],
    )
    def test_the_top_animal_and_the_run_see_through_monkeys(self, pile, top, run):
        assert top_animal(pile.split()) == top
        assert run_length(pile.split(), top) == run

    @pytest.mark.parametrize(
        ("pile", "fitting"),
        [
            ("", "1 2 3 4 5 6 7 8 9 10 11 M"),
            ("M", "1 2 3 4 5 6 7 8 9 10 11 M"),
            ("6", "1 6 7 8 9 10 11 M"),
            ("10 M", "1 10 11 M"),
            ("8", "1 2 3 4 5 6 7 8 M"),  # not even the tiger
            ("8 M", "1 2 3 4 5 6 7 8 M"),
        ],
    )
    def test_a_card_fits_if_it_is_as_high_or_on_a_buffalo_as_low(self, pile, fitting):
        fit = [card for card in CARDS if f"play {card}" in hungry(card, pile).legal_actions()]
        assert fit == fitting.split()


class TestPlaying:
    def test_monkeys_lie_under_or_over_the_whole_group_or_alone(self):
        groups = ["{}", "M {}", "{} M", "M M {}", "M {} M", "{} M M"]
        plays = [group.format(fives) for group in groups for fives in ("5", "5 5")]
        expected = [f"play {cards}" for cards in [*plays, "M", "M M"]]
        assert sorted(hungry("3 5 5 M M", pile="4").legal_actions()) == sorted(expected)

    def test_two_animals_are_never_played_together(self):
        assert hungry("5 6").legal_actions() == ("play 5", "play 6")

    def test_cards_go_on_the_pile_in_the_order_written(self):
        state = play(hungry("5 9 M", pile="4"), "play M 5")
        assert (state.pile, state.hands[0], state.seat) == (["4", "M", "5"], ["9"], 1)

    def test_the_seat_draws_up_to_three_cards(self):
        state = play(hungry("5 5 9", draw="10 2 6"), "play 5 5")
        assert (state.hands[0], state.draw_pile) == (["2", "9", "10"], ["6"])

    def test_a_hand_of_three_or_more_draws_nothing(self):
        assert play(hungry("5 6 6 9 9", draw="2 4"), "play 5").draw_pile == ["2", "4"]

    def test_drawing_stops_when_the_draw_pile_runs_out(self):
        assert play(hungry("5 5 5", draw="2"), "play 5 5 5").hands[0] == ["2"]


class TestTurningUpACard:
    def test_a_seat_may_flip_even_when_it_could_play(self):
        assert hungry("9", draw="2").legal_actions() == ("play 9", "flip")

    def test_a_flip_that_fits_resolves(self):
        state = play(hungry("2 2 2", pile="5", draw="7 4"), "flip")
        assert (state.pile, state.draw_pile, state.seat) == (["5", "7"], ["4"], 0)

    def test_a_flip_that_does_not_fit_takes_the_pile_and_has_no_effect(self):
        state = play(hungry("2", pile="9 10", draw="7"), "flip")
        assert (state.hands[0], state.pile, state.seat) == (["2", "7", "9", "10"], [], 1)

    def test_only_an_empty_hand_reveals_and_slots_keep_their_numbers(self):
        assert hungry("9", row="4 - 6 -").legal_actions() == ("play 9",)
        assert hungry("", row="- 5 - 9").legal_actions() == ("reveal 1", "reveal 3")

    def test_a_revealed_card_that_fits_resolves(self):
        state = play(hungry("", pile="5", row="4 11 6 9"), "reveal 1")
        assert (state.discards, state.rows[0]) == (["5", "11"], ["4", None, "6", "9"])

    def test_a_last_card_that_does_not_fit_takes_the_pile_and_stays_in(self):
        state = play(hungry("", pile="5", row="4 - - -"), "reveal 0")
        assert (state.hands[0], state.out, state.seat) == (["4", "5"], [], 1)


class TestTaking:
    def test_a_seat_with_no_other_action_takes_the_pile(self):
        state = hungry("4", pile="5 9")
        assert state.legal_actions() == ("take",)
        play(state, "take")
        assert (state.hands[0], state.pile, state.seat) == (["4", "5", "9"], [], 1)

    def test_it_is_never_a_choice(self):
        assert hungry("4", pile="9", draw="2").legal_actions() == ("flip",)
        assert hungry("4 M", pile="9").legal_actions() == ("play M",)


class TestTheEnd:
    def test_seats_rank_as_they_go_out_and_the_last_one_left_ends_the_game(self):
        state = hungry("4 9 9", row=NO_ROW, rivals=[("5", NO_ROW), ("6 10", NO_ROW)])
        play(state, "play 4", "play 5", "play 6", "play 9")
        assert (state.out, state.seat, state.over) == ([1], 2, False)
        play(state, "play 10")
        assert (state.over, state.ranks(), state.scores()) == (True, [3, 1, 2], None)

    def test_a_seat_with_a_face_down_card_is_not_out(self):
        assert play(hungry("5", row="- - 4 -"), "play 5").out == []

    @pytest.mark.parametrize("hand", ["7", "5 5 5 5"])
    def test_a_seat_that_goes_out_loses_its_extra_move(self, hand):
        state = play(hungry(hand, row=NO_ROW, rivals=[("9", NO_ROW)] * 2), f"play {hand}")
        assert (state.out, state.seat) == ([0], 1)

    def test_the_game_ends_after_1000_turns_and_an_extra_move_is_a_turn(self):
        state = hungry("7 7 9", turns=998)
        assert not play(state, "play 7").over
        assert play(state, "play 7").over

    def test_seats_still_in_then_rank_by_fewest_cards_after_those_that_are_out(self):
        rivals = [("9 9 9", NO_ROW), ("9", "4 - - -"), ("", "4 4 - -"), ("9", NO_ROW)]
        state = play(hungry("5", row=NO_ROW, rivals=rivals, turns=999), "play 5")
        assert (state.over, state.ranks()) == (True, [1, 5, 3, 3, 2])
