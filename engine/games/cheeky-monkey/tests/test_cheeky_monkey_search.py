import random
from functools import cache

import numpy as np
import pytest

from arena_game import GAMES
from arena_games.cheeky_monkey.evaluator import choices, habits, positions, search
from arena_games.cheeky_monkey.evaluator.positions import Watcher, as_positions, seats_in
from arena_games.cheeky_monkey.house.greedy import choose as greedy
from arena_games.cheeky_monkey.rules.chips import RecordedDraws, SeededDraws
from engine.luck import evaluator_of
from engine.luck.features import result_of
from engine.records import GameRecord
from tests.engine.games.playing import random_game, random_steps, seed

GAME = GAMES["cheeky-monkey"]
FEATURES = evaluator_of(GAME).features


def row(state):
    return as_positions([Watcher(state).row()]).copy()


def after(state, *actions):
    twin = state.copy()
    for action in actions:
        twin.apply(action)
    return twin


def greedy_action(state):
    return greedy(state.view(state.seat), state.legal_actions()) if state.front else "draw"


def play_greedily(state, down_to=-1):
    """Up to the end, or to the start of a turn with so few chips in the bag."""
    while not state.over and (state.front or sum(state.bag.values()) > down_to):
        state.apply(greedy_action(state))
    return state


@cache
def greedy_record(players, number):
    return GameRecord.of(GAME, play_greedily(GAME.deal(players, seed(number))))


def habits_of(records, seat=0):
    return FEATURES.habits([FEATURES.choices(each)[seat] for each in records], records[0].players)


def last_policies(record, seat_habits):
    """[seat, kind of policy and then trust] at the game's last draw."""
    rows = FEATURES.chance_events_given(record, [seat_habits] * record.players).positions
    return seats_in(rows)[-1, :, positions.HABITS][:, habits.DRAWING :]


def assert_alike(found, state):
    """But for the third run of each stack, which the search does not keep."""
    expected = row(state)
    for rows in (found, expected):
        seats_in(rows)[:, :, positions.RUNS][:, :, 4:] = 0
    assert found.tolist() == expected.tolist()


@pytest.mark.parametrize("players", [2, 5])
def test_a_swap_a_stop_and_a_tuck_give_the_rows_that_the_rules_give(players):
    tried = set()
    for number in range(3):
        for state in random_steps(GAME.deal(players, seed(number)), number):
            is_deep = len(set(state.stacks[state.seat])) > 2  # or a tuck would show in the top runs
            for action in state.legal_actions() if is_deep else ():
                if action.startswith("swap"):
                    rival = (int(action[-1]) - state.seat) % players
                    assert_alike(positions.swapped(row(state), rival), after(state, action))
                elif action == "tuck" or (action == "stop" and any(state.bag.values())):
                    order, tucks = sorted(state.front), np.array([action == "tuck"])
                    ended = after(state, action, *(f"stack {each}" for each in order if not tucks))
                    kinds = [[positions.NUMBERS[each]] for each in dict.fromkeys(order)]
                    top, under = np.array([kinds[-1], kinds[-2:][0]])
                    assert_alike(positions.stopped(row(state), top, under, tucks), ended)
                tried.add(action.split()[0])
    assert tried >= {"swap", "stop", "tuck"}


def value_by_the_rules(state):
    """[seat, rival] if all play as greedy does, with 0 for all that follows a bust."""
    while not state.over and (action := greedy_action(state)) != "draw":
        state.apply(action)
    if state.over:
        return result_of(GAME, GameRecord.of(GAME, state))
    value = np.zeros((state.players, state.players))
    for animal, count in state.bag.items():
        if count and animal not in state.front:
            drawn = state.copy()
            drawn.draws = RecordedDraws([animal])
            value += value_by_the_rules(after(drawn, "draw")) * count / sum(state.bag.values())
    return value


@pytest.mark.parametrize("players", [2, 4])
def test_with_the_policies_learnt_from_greedy_the_search_gives_greedys_exact_chances(players):
    records = [greedy_record(players, number) for number in range(8)]
    policies = last_policies(records[0], habits_of(records))
    states = [play_greedily(GAME.deal(players, seed(number)), 4) for number in range(10, 30)]
    states = [state for state in states if not state.over]
    rows = np.concatenate(list(map(row, states)))
    seats_in(rows)[:, :, positions.HABITS][:, :, habits.DRAWING :] = policies
    found = search.searched(rows, lambda busts: np.zeros((len(busts), players, players)), (4,))
    assert found == pytest.approx(np.array(list(map(value_by_the_rules, states))), abs=1e-6)
    assert ((np.abs(found) > 0.01) & (np.abs(found) < 0.9)).any()


def test_the_search_is_trusted_for_a_regular_bot_and_hardly_for_a_random_one():
    regular = [greedy_record(2, number) for number in range(4)]
    erratic = [GameRecord.of(GAME, random_game(GAME, 2, number)) for number in range(16)]
    assert last_policies(regular[0], habits_of(regular))[:, -1].min() > 95
    assert last_policies(erratic[0], habits_of(erratic))[:, -1].max() < 30


def test_a_draw_in_the_ending_is_judged_without_what_follows_it():
    for number in range(5):
        state, rng = play_greedily(GAME.deal(3, seed(number)), 6), random.Random(number)
        other, shared = after(state, "draw"), len(state.actions) + 1
        other.draws = SeededDraws(seed(99))
        while not other.over:
            other.apply(rng.choice(other.legal_actions()))
        games = [
            FEATURES.chance_events(GameRecord.of(GAME, each))
            for each in (play_greedily(state), other)
        ]
        one, two = (each.positions[: each.sizes[each.at <= shared].sum()] for each in games)
        assert seats_in(one)[-1, :, positions.HABITS][:, habits.TRUST].all()
        assert one.tolist() == two.tolist()


def test_a_games_luck_does_not_depend_on_the_games_that_are_searched_with_it(monkeypatch):
    evaluator, records = evaluator_of(GAME), [greedy_record(2, number) for number in range(4)]
    together = evaluator.luck(records)
    monkeypatch.setattr(search, "ROWS_AT_ONCE", 7)
    alone = np.concatenate([evaluator.luck([record]) for record in records])
    assert alone == pytest.approx(together, abs=1e-4)


def test_an_ending_that_never_finishes_is_searched_only_at_first():
    state = play_greedily(GAME.deal(2, seed(0)), 5)
    state.bag = dict.fromkeys(state.bag, 0) | {"monkey": 2}
    watcher = Watcher(state)
    for _ in range(4 * choices.MOST_SEARCHES):
        watcher.apply("draw")
    events = watcher.events()
    no_misses = np.zeros((len(events.at), 2, *choices.SHAPE), int)
    rows = choices.with_policies(choices.Choices(events, no_misses), no_misses[0]).positions
    is_searched = seats_in(rows)[:, 0, positions.HABITS][:, habits.TRUST] > 0
    assert is_searched.tolist() == [each < choices.MOST_SEARCHES for each in range(len(rows))]
