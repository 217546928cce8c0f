"""The review of one game, for the built-in games and for an operator's."""

import random

import msgspec
import numpy as np
import pytest

from arena_game import GAMES, GameError
from engine.luck.fitting import Fitter
from engine.luck.loading import features_of
from engine.luck.processes import practising
from engine.records import FaultKind, FaultMark
from engine.referee.scoring import finishes_of
from engine.review import (
    GameReview,
    NoReviewError,
    review_game,
    reviewer_digest,
    summarise,
    why_no_review,
)
from engine.review.adviser import mistake_by_verbs
from engine.scoring import game_scores
from tests.engine.luck.dice import add_dice
from tests.engine.review.games import (
    GUESSING,
    NIM,
    NIM_FEATURES,
    add_guessing,
    played,
    played_by,
)

BUILT_IN = ["cheeky-monkey", "hungry-monkey"]


def choices_in(record):
    """The index, seat and legal actions of each move that was not forced."""
    state = GAMES[record.game].replay(record.players, record.chance)
    for at, action in enumerate(record.actions):
        if len(state.legal_actions()) > 1:
            yield at, state.seat, state.legal_actions()
        state.apply(action)


def always_rolls(state):
    return "roll" if state.seat == 0 and state.position.at_risk < 40 else state.legal_actions()[-1]


@pytest.mark.parametrize("players", range(2, 7))
@pytest.mark.parametrize("slug", BUILT_IN)
def test_every_table_size_gets_chances_that_end_in_the_result_and_a_verdict_on_each_choice(
    slug, players
):
    [record] = played_by(GAMES[slug], ["greedy~20"] * players)
    review = review_game(record, [1])
    chances, luck = np.array(review.chances), np.array(review.luck)
    assert chances.shape == luck.shape == (len(record.actions) + 1, players)
    assert chances.min() >= 0
    assert chances.max() <= 1
    assert chances.mean(axis=1) == pytest.approx(0.5, abs=1e-3)
    assert luck.sum(axis=1) == pytest.approx(0, abs=1e-3)
    assert chances[-1] == pytest.approx(game_scores(finishes_of(record, None)), abs=1e-4)

    legal_at = {at: legal for at, seat, legal in choices_in(record) if seat == 1}
    assert [move.at for move in review.moves] == list(legal_at)
    for move in review.moves:
        options = dict(move.options)
        assert move.action == record.actions[move.at]
        assert move.options[0][0] == move.best
        assert {move.action} <= options.keys() <= set(legal_at[move.at])
        assert bool(move.cost) == bool(move.kind) == bool(move.grade)
        if move.cost and options[move.action]:
            assert move.cost == pytest.approx(options[move.best] - options[move.action], abs=2e-4)
    assert msgspec.json.decode(msgspec.json.encode(review), type=GameReview) == review


@pytest.mark.parametrize("slug", BUILT_IN)
def test_a_review_depends_on_neither_names_nor_the_random_module_and_leaves_that_alone(slug):
    [record] = played_by(GAMES[slug], ["greedy", "greedy~20"])
    random.seed(1)
    first, following = review_game(record, [0]), random.random()
    assert following == random.Random(1).random()
    assert review_game(msgspec.structs.replace(record, bots=["a", "b"]), [0]) == first


def test_a_fault_loses_the_game_and_the_referees_moves_are_not_judged(add_game):
    record = played(add_dice(add_game), 3, "fault")
    at = [at for at, seat, _ in choices_in(record) if seat == 1][1]
    faults = [
        FaultMark.of_fault(1, FaultKind.TIMEOUT, at),
        FaultMark.of_forfeit(2, FaultKind.CRASH),
    ]
    clean, review = review_game(record), review_game(msgspec.structs.replace(record, faults=faults))
    assert review.moves == [
        move for move in clean.moves if move.seat == 0 or (move.seat == 1 and move.at < at)
    ]
    assert review.chances[at][1] > 0.5
    assert {tuple(row) for row in review.chances[at + 1 :]} == {(1, 0.25, 0.25)}
    assert not np.any(review.luck[at + 1 :])
    timeout = review.faults[0]
    assert (timeout.at, timeout.seat, timeout.kind) == (at, 1, "runs out of time")
    assert timeout.cost == pytest.approx(review.chances[at][1] - 0.25, abs=2e-4)
    assert [kind.kind for kind in summarise([(0, review, 2)]).kinds] == ["crashes"]


def test_luck_comes_only_with_chance_and_averages_nothing(add_game):
    game = add_dice(add_game)
    rolls = []
    for seed in range(25):
        record = played(game, 2, seed)
        start, *luck = review_game(record, []).luck
        assert start == [0, 0]
        made = list(zip(record.actions, luck, strict=True))
        assert not any(any(row) for action, row in made if action == "bank")
        rolls += [row[0] for action, row in made if action == "roll"]
    assert abs(np.mean(rolls)) < 3 * np.std(rolls) / len(rolls) ** 0.5


def test_plain_features_give_kinds_by_verb_unless_the_game_names_them(add_game):
    def top_kind(game):
        return summarise([(0, review_game(played(game, 2, 0, always_rolls)), 0)]).kinds[0].kind

    assert top_kind(add_dice(add_game)) == 'chooses "roll" when "bank" is better'
    game = add_dice(add_game, "named")
    before = reviewer_digest(game)
    hook = "def mistake(position, action, best): return 'is greedy' if position.at_risk else None"
    (game.folder / "review.py").write_text(hook)
    assert top_kind(game) == "is greedy"
    assert reviewer_digest(game) != before


@pytest.mark.parametrize(
    ("action", "best", "words"),
    [
        ("bid 3", "bid 4", 'chooses the wrong "bid"'),
        ("e2e4", "d2d4", "chooses the wrong move"),
        ("7", "pass", 'chooses another move when "pass" is better'),
    ],
)
def test_actions_with_no_verb_share_one_kind(action, best, words):
    assert mistake_by_verbs(action, best) == words


@pytest.mark.parametrize(
    ("answer", "told"), [("1 / 0", "ZeroDivisionError"), ("7", "text or None")]
)
def test_a_failing_hook_is_the_games_error(add_game, answer, told):
    game = add_dice(add_game)
    (game.folder / "review.py").write_text(f"def mistake(*facts): return {answer}")
    with pytest.raises(GameError, match=told):
        review_game(played(game, 2, 0, always_rolls))


def test_the_callers_check_can_stop_a_review_and_is_not_blamed_on_the_game(add_game):
    def stop():
        raise TimeoutError

    with pytest.raises(TimeoutError):
        review_game(played(add_dice(add_game), 2, 0), check=stop)


def test_neither_bad_luck_nor_sampling_noise_is_booked_as_a_mistake(add_game):
    game = add_guessing(add_game)

    def cost_of(action):
        reviews = [review_game(played(game, 2, seed, lambda _: action)) for seed in range(25)]
        return summarise((0, review, 0) for review in reviews).cost

    assert cost_of("name a") < 0.02  # the best of three noisy means would seem 0.09 better
    assert cost_of("pass") == pytest.approx(1 / 3, abs=0.04)


def test_a_fitted_evaluator_finds_the_losing_moves_where_no_chance_follows(add_game):
    game = add_game("nim", {"game.toml": "", "rules.py": NIM, "evaluator.py": NIM_FEATURES})
    features = features_of(game)
    with practising(features, 1) as practise:
        weights = Fitter(features, "seed", 0.1).fit(practise, lambda _: None)
    (game.folder / "evaluator.npz").write_bytes(weights.to_bytes())
    losing = 0
    for seed in range(10):
        record = played(game, 2, seed)
        for move in review_game(record).moves:
            pile = int(record.chance[0]) - sum(int(each[-1]) for each in record.actions[: move.at])
            if pile % 4 and move.action != f"take {pile % 4}":
                losing += 1
                assert (move.best, move.grade) == (f"take {pile % 4}", "blunder")
    assert losing > 10


def test_a_game_that_cannot_be_reviewed_is_refused_in_words(add_game):
    unfitted = add_dice(add_game, "unfitted", fitted=False)
    no_guess = add_guessing(add_game, GUESSING.replace("def guess", "def unused"))
    larger = add_dice(add_game, "larger", seats=(2, 5))
    assert [why_no_review(GAMES[slug]) for slug in (*BUILT_IN, "larger")] == ["", "", ""]
    for game, players, told in (
        (unfitted, 2, "has no evaluator"),
        (no_guess, 2, "need `guess`"),
        (larger, 5, "not fitted at that table size"),
    ):
        with pytest.raises(NoReviewError, match=told):
            review_game(played(game, players, 0))
