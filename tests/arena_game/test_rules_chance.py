"""The chance and the openings of games written with Rules, held against docs/records.md."""

import hashlib
import math
import random
from collections import Counter

import pytest

from arena_game import Rules, RulesError
from arena_game.chance import pick
from tests.arena_game.small_games import game_of, played_out
from tests.engine.games.playing import play, seed
from tests.support.examples import DOCS

WEIGHTS = {"a": 1, "b": 2.5, "c": 6.5}


class Dice(Rules):
    has_secrets = False
    faces = list("123456")

    def start(self):
        self.rolls = [[] for _ in range(self.players)]
        self.rolling = False

    def legal_actions(self):
        return ["roll", "pass"]

    def apply(self, action):
        self.rolling = action == "roll"
        if not self.rolling:
            self.end_turn()

    def chance_outcomes(self):
        return self.faces if self.rolling else None

    def apply_chance(self, outcome):
        self.rolls[self.seat].append(outcome)
        self.rolling = False


class Race(Rules):
    """A turn is two actions. Whoever brings the count to the goal wins."""

    has_secrets = False
    goal = 100

    def start(self):
        self.count, self.movers = 0, []

    def legal_actions(self):
        return ["1", "2", "3"]

    def apply(self, action):
        self.count += int(action)
        self.movers.append(self.seat)
        if self.count >= self.goal:
            self.winner = self.seat
        elif len(self.movers) % 2 == 0:
            self.end_turn()


def documented_pick(key, label, weights):
    def waiting_time(outcome):
        digest = hashlib.blake2b(f"{label} {outcome}".encode(), key=key, digest_size=64).digest()
        return -math.log((int.from_bytes(digest[:6], "big") + 1) / 2**48) / weights[outcome]

    return min(weights, key=waiting_time)


def test_the_chance_of_a_deal_is_as_documented():
    for number in range(50):
        assert pick(seed(number), "é 0", WEIGHTS) == documented_pick(seed(number), "é 0", WEIGHTS)
    state = play(game_of(Dice).deal(2, bytes(32)), *["roll"] * 5)
    die = dict.fromkeys(Dice.faces, 1)
    assert state.chance == [documented_pick(bytes(32), f"seat 0 {n}", die) for n in range(5)]
    assert f"are {', '.join(state.chance)}." in (DOCS / "records.md").read_text()


@pytest.mark.parametrize("faces", [WEIGHTS | {"never": 0}, ["a"] * 2 + ["b"] * 5 + ["c"] * 13])
@pytest.mark.parametrize("sampled", [False, True])
def test_outcomes_come_as_often_as_their_weights_say(faces, sampled):
    game = game_of(type("Loaded", (Dice,), {"faces": faces}))
    state = game.deal(2, seed(1))
    if sampled:
        random.seed(1)
        state = game.sampler(state.view(0), [])()
    counts = Counter(play(state, *["roll"] * 4000).chance)
    assert counts.keys() == WEIGHTS.keys()
    assert sum((counts[each] - 400 * w) ** 2 / (400 * w) for each, w in WEIGHTS.items()) < 12


def test_a_seats_luck_is_the_same_whatever_its_rival_did():
    legs = [
        play(game_of(Dice).deal(2, seed(2)), *["roll"] * first, "pass", *["roll"] * 9)
        for first in (1, 4)
    ]
    assert legs[0].position.rolls[1] == legs[1].position.rolls[1]


def test_a_label_gives_chance_its_own_luck():
    game = game_of(type("Shared", (Dice,), {"chance_label": lambda self: "table"}))
    by_second_seat = play(game.deal(2, seed(2)), "pass", *["roll"] * 9)
    assert by_second_seat.chance == play(game.deal(2, seed(2)), *["roll"] * 9).chance


def test_decks_that_differ_a_little_mostly_give_the_same_card():
    decks = [dict.fromkeys(map(str, range(first, first + 20)), 1) for first in (0, 1)]
    same = [len({pick(seed(number), "deck", deck) for deck in decks}) == 1 for number in range(200)]
    assert sum(same) > 165  # at best 19 in 20, and 19 in 21 here


def test_a_copy_has_the_same_chance_to_come_and_each_sample_its_own():
    game = game_of(Dice)
    state, rolls = play(game.deal(2, seed(3)), "roll"), ["roll"] * 20
    sample = game.sampler(state.view(0), state.events(0))
    one, other = sample(), sample()
    for each in (state, one, other):
        assert play(each.copy(), *rolls).chance == play(each, *rolls).chance
    assert state.chance[0] == one.chance[0] == other.chance[0]
    assert len({tuple(each.chance) for each in (state, one, other)}) == 3


@pytest.mark.parametrize(("chance", "words"), [(["7"], "cannot come up"), ([], "runs out")])
def test_a_record_with_impossible_chance_is_wrong_and_the_game_is_not_blamed(chance, words):
    with pytest.raises(RulesError, match=words):
        game_of(Dice).replay(2, chance).apply("roll")


@pytest.mark.parametrize("players", [2, 3])
def test_an_opening_gives_every_seat_the_same_number_of_turns(players):
    state = game_of(Race, move_cap=20).deal(players, seed(0))
    assert Counter(state.position.movers) == dict.fromkeys(range(players), 4)
    assert list(state.opening) == state.chance == state.view(1)["opening"]
    assert (state.actions, state.events(0)) == ([], [])
    assert len(played_out(state).actions) == 20


@pytest.mark.parametrize(("goal", "lengths"), [(18, {8}), (13, {4}), (4, {0})])
def test_an_opening_leaves_a_game_to_be_won_even_if_it_must_be_shorter(goal, lengths):
    game = game_of(type("Short", (Race,), {"goal": goal}))
    states = [game.deal(2, seed(number)) for number in range(5)]
    assert {len(state.opening) for state in states} == lengths
    assert all(state.position.count + 3 < goal for state in states)


def test_an_opening_keeps_hidden_moves_hidden():
    rules = type("Secret", (Race,), {"has_secrets": True, "view": lambda self, seat: {}})
    state = game_of(rules).deal(2, seed(0))
    assert state.view(0)["opening"] == [*state.chance[:2], "?", "?", *state.chance[4:6], "?", "?"]


@pytest.mark.parametrize(
    ("chance", "words"),
    [(["4"], r"chance\[0\]"), (["1"] * 9, r"chance\[8\]"), (["3"] * 4, "ends the game")],
)
def test_a_record_with_an_impossible_opening_is_wrong(chance, words):
    with pytest.raises(RulesError, match=words):
        game_of(type("Short", (Race,), {"goal": 12})).replay(2, chance)
