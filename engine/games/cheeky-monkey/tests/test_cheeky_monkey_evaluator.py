import random

import numpy as np
import pytest

from arena_game import GAMES
from arena_games.cheeky_monkey.evaluator import positions
from arena_games.cheeky_monkey.evaluator.outlook import Outlook
from arena_games.cheeky_monkey.evaluator.positions import Watcher, as_positions, outcomes
from arena_games.cheeky_monkey.house.greedy import choose as greedy
from arena_games.cheeky_monkey.rules.chips import RecordedDraws
from engine.luck import evaluator_of
from engine.luck.features import pairs, result_of
from engine.records import GameRecord, check_record
from tests.engine.games.playing import random_game, random_steps, seed

GAME = GAMES["cheeky-monkey"]


def row(state):
    return as_positions([Watcher(state).row()])


def without_third_runs(rows):
    """A row keeps too few runs to know the last of them after a steal."""
    seats = rows[:, positions.SEATS].reshape(len(rows), -1, positions.SEAT_WIDTH)
    kept = seats[:, :, : positions.RUNS.stop - 2].reshape(len(rows), -1)
    return np.delete(np.hstack([rows[:, : positions.SEATS.start], kept]), positions.MAY_SWAP, 1)


@pytest.mark.parametrize("players", [2, 3, 6])
def test_each_outcome_of_a_draw_is_what_the_rules_give_with_every_steal_made(players):
    for state in random_steps(GAME.deal(players, seed(players)), 1):
        if "draw" not in state.legal_actions():
            continue
        found = outcomes(row(state), [True])
        odds = np.zeros(len(found.odds))
        for animal in (animal for animal, count in state.bag.items() if count):
            after = state.copy()
            after.draws = RecordedDraws([animal])
            after.apply("draw")
            while steals := [each for each in after.legal_actions() if each.startswith("steal")]:
                after.apply(steals[0])
            number = found.numbers[0, positions.NUMBERS[animal]]
            assert (
                without_third_runs(found.positions)[number] == without_third_runs(row(after))
            ).all()
            odds[number] += state.bag[animal] / sum(state.bag.values())
        assert found.odds == pytest.approx(odds)


@pytest.mark.parametrize("players", [2, 3, 6])
def test_the_features_count_points_as_the_rules_do(players):
    for number in range(5):
        state, (first, second) = random_game(GAME, players, number), pairs(players)
        scores = np.roll(state.scores(), -state.seat)
        leads = Outlook(row(state), first, second).points.sum(axis=1)[:, 0]
        assert leads.tolist() == (scores[first] - scores[second]).tolist()


def mostly_greedy(players, number):
    state, rng = GAME.deal(players, seed(number)), random.Random(number)
    while not state.over:
        legal = state.legal_actions()
        is_random = len(legal) == 1 or rng.random() < 0.03
        state.apply(rng.choice(legal) if is_random else greedy(state.view(state.seat), legal))
    return GameRecord.of(GAME, state)


@pytest.mark.parametrize(("players", "games"), [(2, 100), (3, 30), (4, 20), (5, 12), (6, 8)])
def test_the_shipped_weights_take_out_much_of_the_variance_at_every_table_size(players, games):
    evaluator, records = evaluator_of(GAME), [mostly_greedy(players, n) for n in range(games)]
    raw = np.array([result_of(GAME, record) for record in records])
    luck = np.tensordot(evaluator.luck(records), evaluator.betas(players), (1, 0))
    assert np.sum(raw**2) > 1.4 * np.sum((raw - luck) ** 2)


def test_a_game_of_500_turns_of_busts_overflows_no_count():
    state = GAME.deal(2, seed(0))
    while not state.over:
        state.apply("draw")
    record = GameRecord.of(GAME, state)
    assert evaluator_of(GAME).features.chance_events(record).positions.min() == 0


@pytest.mark.parametrize(("players", "style"), [(2, "ordinary"), (2, "strong"), (5, "strong")])
def test_practice_games_are_true_games_that_follow_from_their_seed(players, style):
    features = evaluator_of(GAME).features

    def played():
        rng, values = random.Random(1), lambda rows: np.zeros((len(rows), players, players))
        return [record for record, _ in features.practise(players, style, 5, rng, values)]

    assert played() == played()
    for record in played():
        check_record(record)
