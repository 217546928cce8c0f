from collections import Counter

import pytest

from arena_game import GAMES, RulesError
from arena_games.hungry_monkey.rules.cards import DECK
from arena_games.hungry_monkey.rules.clues import HAND, deduce
from tests.engine.games.playing import play, positions, samples, seed

HUNGRY = GAMES["hungry-monkey"]


def can_be_matched(clues, cards):
    """Whether each clue can have a (card, place) of its own, by augmenting paths."""
    owners = {}

    def match(clue, tried):
        for index, (card, place) in enumerate(cards):
            if card in clue.cards and place in clue.places and index not in tried:
                tried.add(index)
                if index not in owners or match(owners[index], tried):
                    owners[index] = clue
                    return True
        return False

    return all(match(clue, set()) for clue in clues)


@pytest.mark.parametrize("players", [2, 3, 6])
def test_every_clue_is_true_of_the_real_game_and_of_its_samples(players):
    for number in range(6):
        for state in positions(HUNGRY, players, number, every=11):
            clues = deduce(state.view(state.seat), state.events(state.seat))
            for world in (state, *samples(HUNGRY, state, 1)):
                for seat in range(players):
                    held = [(card, HAND) for card in world.hands[seat]]
                    held += [(card, slot) for slot, card in enumerate(world.rows[seat])]
                    assert can_be_matched(clues[seat], held)


@pytest.mark.parametrize("players", [2, 4])
def test_in_a_sample_each_rival_knows_the_slots_that_it_really_knows(players):
    def known(state):
        return [[[card != "?" for card in row] for row in rows] for rows in state.known_rows]

    for state in positions(HUNGRY, players, 1, every=13):
        assert known(samples(HUNGRY, state, 1)[0]) == known(state)


def dealt(mine, rivals, draw_pile, *actions):
    """Two seats, each with a hand and then a row. The other cards follow, lowest first."""
    cards = f"{mine} {rivals} {draw_pile}".split()
    deck = cards + list((Counter(DECK) - Counter(cards)).elements())
    return play(HUNGRY.replay(2, deck), *actions)


class TestWhatIsKnownOfARival:
    def test_cards_that_it_picked_up_stay_in_its_hand_until_it_plays_them(self):
        state = dealt("9 9 4  4 5 6 6", "4 5 5  4 5 6 6", "10 10 6", "play 9 9", "flip")
        assert all(Counter("996") <= Counter(s.hands[1]) for s in samples(HUNGRY, state, 30))
        play(state, "play 4", "play 9")
        assert min(s.hands[1].count("9") for s in samples(HUNGRY, state, 30)) == 1

    def test_a_slot_that_i_peeked_at_keeps_its_card_and_follows_a_swap(self):
        state = dealt("3 8 4  4 5 6 6", "4 2 5  4 11 6 6", "9 9 9", "play 3", "peek 1 1", "play 4")
        assert {sample.rows[1][1] for sample in samples(HUNGRY, state, 30)} == {"11"}
        play(state, "play 8", "play 2", "swap 5 1")
        worlds = samples(HUNGRY, state, 30)
        assert all("11" in sample.hands[1] for sample in worlds)
        assert len({sample.rows[1][1] for sample in worlds}) > 3

    def test_after_a_swap_a_card_that_it_picked_up_is_in_its_hand_or_that_slot(self):
        actions = ["play 10", "flip", "play 1", "play 2", "swap 5 3"]
        state = dealt("10 1 4  4 5 6 6", "4 2 5  4 5 6 6", "9 7", *actions)
        worlds = samples(HUNGRY, state, 60)
        assert all("10" in [*sample.hands[1], sample.rows[1][3]] for sample in worlds)
        assert any("10" not in sample.hands[1] for sample in worlds)

    def test_a_forced_take_shows_that_nothing_in_its_hand_fitted(self):
        flips = "4 4 4 4 5 5 5 5 6 6 6 6 11 11 11 11"  # the piles clear, and seat 1 is to move
        state = dealt("9 9 9  1 1 1 1", "4 5 8  1 1 2 2", flips, *["flip"] * 16)
        play(state, "play 4", "play 9", "take")
        unseen = [Counter(s.hands[1]) - Counter("9") for s in samples(HUNGRY, state, 60)]
        assert set().union(*unseen) == set("2345678")

    def test_any_unseen_card_may_be_in_play_or_under_the_bad_kitty(self):
        worlds = samples(HUNGRY, dealt("9 9 9  9 9 9 1", "2 3 8  1 1 2 2", ""), 100)
        assert {sample.hands[1].count("9") > 0 for sample in worlds} == {True, False}
        assert {card for sample in worlds for card in sample.draw_pile} == set(DECK)
        assert {len(sample.draw_pile) for sample in worlds} == {16}

    def test_events_that_contradict_the_view_are_refused(self):
        view = HUNGRY.deal(2, seed(0)).view(0)
        with pytest.raises(RulesError, match="No deal agrees"):
            HUNGRY.sampler(view, [{"seat": 1, "action": "flip", "took": list("4567")}])()
