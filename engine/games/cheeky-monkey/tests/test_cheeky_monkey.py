import pytest

from arena_game import GAMES, RulesError
from arena_games.cheeky_monkey.tests.positions import cheeky
from tests.engine.games.playing import play, seed


def test_a_game_starts_with_52_chips_in_the_bag_and_empty_stacks():
    assert GAMES["cheeky-monkey"].deal(3, seed(0)).view(2) == {
        "seat": 2,
        "turns": 0,
        "bag": {
            "elephant": 3,
            "seal": 4,
            "giraffe": 5,
            "zebra": 6,
            "kangaroo": 7,
            "warthog": 8,
            "dingo": 9,
            "monkey": 10,
        },
        "stacks": [[], [], []],
        "front": [],
        "stopped": False,
    }


class TestDrawing:
    def test_a_turn_starts_with_a_draw_and_there_is_no_pass(self):
        assert cheeky(stacks=["seal", "seal"]).legal_actions() == ("draw",)

    def test_a_new_animal_leaves_the_bag_and_joins_those_in_front(self):
        state = play(cheeky("zebra seal"), "draw", "draw")
        assert state.front == ["zebra", "seal"]
        assert (state.bag["zebra"], state.bag["seal"]) == (5, 3)
        assert state.legal_actions() == ("draw", "stop")

    def test_a_second_of_an_animal_busts_and_everything_returns_to_the_bag(self):
        state = play(cheeky("zebra seal zebra"), "draw", "draw", "draw")
        assert (state.front, state.bag) == ([], cheeky().bag)
        assert (state.seat, state.turns) == (1, 1)

    def test_play_goes_by_rising_seat_and_comes_round_again(self):
        state = cheeky("seal " * 6, stacks=["", "", ""])
        assert [play(state, "draw", "draw").seat for _ in range(3)] == [1, 2, 0]

    def test_nobody_draws_from_an_empty_bag(self):
        state = play(cheeky("seal", bag="seal"), "draw")
        assert state.legal_actions() == ("stop",)

    def test_a_recorded_chip_that_is_not_in_the_bag_is_refused_and_changes_nothing(self):
        state = cheeky("zebra", bag="seal")
        with pytest.raises(RulesError, match="no zebra"):
            state.apply("draw")
        assert state.actions == state.chance == state.front == []


class TestStealing:
    def test_only_a_rivals_top_chip_of_the_animal_just_drawn_can_be_stolen(self):
        state = play(cheeky("dingo", stacks=["dingo", "dingo seal", "seal dingo"]), "draw")
        assert state.legal_actions() == ("draw", "stop", "steal 2")

    def test_it_repeats_down_a_stack_and_on_other_rivals_and_never_busts(self):
        state = cheeky("dingo", stacks=["", "seal dingo dingo", "dingo"])
        play(state, "draw", "steal 1", "steal 2", "steal 1")
        assert state.front == ["dingo"] * 4
        assert state.stacks == [[], ["seal"], []]
        assert state.legal_actions() == ("draw", "stop")

    @pytest.mark.parametrize("declining", ["draw", "stop"])
    def test_drawing_or_stopping_declines_it(self, declining):
        state = play(cheeky("dingo seal", stacks=["", "dingo"]), "draw", declining)
        assert "steal 1" not in state.legal_actions()

    def test_stolen_chips_go_to_the_bag_on_a_bust(self):
        state = play(cheeky("seal seal", stacks=["", "seal"]), "draw", "steal 1", "draw")
        assert (state.stacks, state.bag["seal"]) == ([[], []], 4)


class TestSwapping:
    def test_a_monkey_swaps_with_any_rival_that_has_a_chip(self):
        state = play(cheeky("monkey", stacks=["seal", "", "seal", "monkey"]), "draw")
        assert state.legal_actions() == ("draw", "stop", "swap 2", "steal 3", "swap 3")

    def test_the_monkey_and_the_top_chip_change_places(self):
        state = play(cheeky("monkey", stacks=["", "zebra seal"]), "draw", "swap 1")
        assert (state.front, state.stacks[1]) == (["seal"], ["zebra", "monkey"])

    def test_a_monkey_that_stole_cannot_swap(self):
        state = play(cheeky("monkey", stacks=["", "seal monkey"]), "draw", "steal 1")
        assert state.legal_actions() == ("draw", "stop")

    def test_no_steal_or_swap_follows_a_swap_until_the_next_draw(self):
        state = play(cheeky("monkey monkey", stacks=["", "seal", "seal"]), "draw", "swap 1")
        assert state.legal_actions() == ("draw", "stop")
        assert "steal 1" in play(state, "draw").legal_actions()

    def test_a_second_monkey_busts_before_it_can_be_swapped(self):
        state = play(cheeky("monkey monkey", stacks=["", "seal"]), "draw", "draw")
        assert (state.seat, state.stacks[1]) == (1, ["seal"])

    def test_swapping_for_an_animal_already_in_front_does_not_bust(self):
        state = play(cheeky("seal monkey", stacks=["", "seal"]), "draw", "draw", "swap 1")
        assert state.front == ["seal", "seal"]

    def test_the_chip_gained_can_bust_a_later_draw_and_the_monkey_stays_where_it_is(self):
        state = play(cheeky("monkey seal", stacks=["", "seal"]), "draw", "swap 1", "draw")
        assert (state.seat, state.stacks) == (1, [[], ["monkey"]])
        assert (state.bag["seal"], state.bag["monkey"]) == (4, 9)


class TestStacking:
    def test_chips_go_on_top_in_the_order_chosen_and_the_last_ends_the_turn(self):
        state = play(cheeky("seal zebra", stacks=["dingo", ""]), "draw", "draw", "stop")
        assert state.legal_actions() == ("stack seal", "stack zebra")
        assert play(state, "stack zebra").seat == 0
        assert play(state, "stack seal").seat == 1
        assert state.stacks[0] == ["dingo", "zebra", "seal"]

    def test_chips_of_one_animal_may_be_tucked_under_the_stack(self):
        state = play(cheeky("seal", stacks=["dingo", "seal"]), "draw", "steal 1", "stop")
        assert state.legal_actions() == ("stack seal", "tuck")
        play(state, "tuck")
        assert (state.seat, state.stacks[0]) == (1, ["seal", "seal", "dingo"])

    def test_nothing_is_tucked_under_an_empty_stack(self):
        assert play(cheeky("seal"), "draw", "stop").legal_actions() == ("stack seal",)

    def test_nothing_is_tucked_once_stacking_has_begun(self):
        state = cheeky("seal zebra", stacks=["dingo", ""])
        play(state, "draw", "draw", "stop", "stack zebra")
        assert state.legal_actions() == ("stack seal",)


class TestTheEnd:
    def test_the_game_ends_when_a_turn_ends_with_the_bag_empty(self):
        state = play(cheeky("seal", bag="seal"), "draw", "stop")
        assert not state.over
        assert play(state, "stack seal").over

    def test_a_bust_on_the_last_chip_refills_the_bag(self):
        assert not play(cheeky("seal seal", bag="seal seal"), "draw", "draw").over

    def test_the_game_ends_after_500_turns_and_is_scored_as_it_stands(self):
        state = cheeky("seal " * 4, stacks=["", "zebra"], turns=498)
        assert not play(state, "draw", "draw").over
        assert play(state, "draw", "draw").over
        assert (state.scores(), state.ranks()) == ([0, 1 + 6], [2, 1])

    def test_a_seat_scores_its_chips_and_the_total_of_each_animal_that_it_has_most_of(self):
        state = cheeky(stacks=["elephant monkey monkey", "monkey dingo"])
        assert state.scores() == [3 + 3 + 10, 2 + 9]

    def test_a_tie_for_most_earns_nobody_the_bonus(self):
        assert cheeky(stacks=["zebra zebra", "zebra zebra", "zebra"]).scores() == [2, 2, 1]

    def test_equal_points_share_a_rank(self):
        assert cheeky(stacks=["seal", "", "zebra", "seal"]).ranks() == [2, 4, 1, 2]


class TestWhatSeatsAreTold:
    def test_all_play_is_open_and_the_bag_lists_its_zeros(self):
        state = cheeky("seal", stacks=["dingo zebra", "monkey"], bag="seal zebra")
        view = play(state, "draw", "stop").view(1)
        assert view["stacks"] == [["dingo", "zebra"], ["monkey"]]
        assert (view["front"], view["stopped"]) == (["seal"], True)
        assert list(view["bag"].values()) == [0, 0, 0, 1, 0, 0, 0, 0]

    def test_events_name_the_chip_drawn_or_gained_and_leave_out_empty_keys(self):
        state = cheeky("seal monkey zebra dingo", stacks=["", "zebra seal"])
        play(state, "draw", "steal 1", "draw", "swap 1", "draw", "draw", "stop")
        assert state.events(0) == state.events(1)
        assert state.events(0) == [
            {"seat": 0, "action": "draw", "chip": "seal"},
            {"seat": 0, "action": "steal 1", "chip": "seal"},
            {"seat": 0, "action": "draw", "chip": "monkey"},
            {"seat": 0, "action": "swap 1", "chip": "zebra"},
            {"seat": 0, "action": "draw", "chip": "zebra", "bust": True},
            {"seat": 1, "action": "draw", "chip": "dingo"},
            {"seat": 1, "action": "stop"},
        ]
