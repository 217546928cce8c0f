import numpy as np
import pytest
from msgspec.structs import replace

from arena_game import GameError, GameFolderError
from engine.luck import evaluator_of
from engine.records import FaultKind, FaultMark, GameRecord
from tests.engine.games.playing import play, random_game
from tests.engine.luck.dice import add_dice


def records_of(game, players, count):
    return [GameRecord.of(game, random_game(game, players, number)) for number in range(count)]


def begun(game, chance, actions, players=2, faults=None):
    state = play(game.replay(players, chance), *actions)
    return GameRecord.of(game, state, faults=faults)


def test_a_game_has_no_evaluator_until_it_is_fitted(add_game):
    assert evaluator_of(add_dice(add_game, fitted=False)) is None


@pytest.mark.parametrize("players", [2, 4])
def test_one_seats_luck_is_its_rivals_loss_in_any_batch(add_game, players):
    game = add_dice(add_game)
    evaluator, records = evaluator_of(game), records_of(game, players, 18)
    luck = evaluator.luck(records)
    assert luck.shape == (18, 2, players, players)
    assert np.abs(luck).max() > 0.1
    assert (luck == -luck.swapaxes(2, 3)).all()
    assert evaluator.luck(records[5:6])[0] == pytest.approx(luck[5], abs=1e-5)


def test_the_luck_of_all_the_rolls_that_could_come_sums_to_zero(add_game):
    game = add_dice(add_game)
    records = [begun(game, [first, then], ["roll"] * 2) for first in "123456" for then in "123456"]
    luck = evaluator_of(game).luck(records)[:, :, 0, 1]
    assert luck.sum(axis=0) == pytest.approx([0, 0], abs=1e-5)
    assert luck[:, 0].argmax() == 35


def test_a_fault_keeps_the_luck_that_the_bot_had_seen_and_ends_only_its_own_pairs(add_game):
    game = add_dice(add_game)
    fault = [FaultMark.of_fault(0, FaultKind.CRASH, at=1)]
    seen, whole = begun(game, ["6"], ["roll"], 3), begun(game, ["6", "1"], ["roll"] * 2, 3)
    seen, whole, faulted = evaluator_of(game).luck([seen, whole, replace(whole, faults=fault)])
    assert faulted[:, 0] == pytest.approx(seen[:, 0])
    assert faulted[:, 1, 2] == pytest.approx(whole[:, 1, 2])
    assert whole[0, 1, 2] != pytest.approx(seen[0, 1, 2])


def test_a_forfeit_and_a_game_with_no_chance_event_have_no_luck(add_game):
    game = add_dice(add_game)
    forfeit = begun(game, ["6"], ["roll"], faults=[FaultMark.of_forfeit(1, FaultKind.CRASH)])
    assert not evaluator_of(game).luck([forfeit, begun(game, [], [])]).any()


def test_the_digest_follows_the_features_and_the_games_own_does_not(add_game):
    games = [add_dice(add_game, "dice"), add_dice(add_game, "again")]
    games.append(add_dice(add_game, "other", features="def features(*_): return [0] * 4"))
    first, again, other = (evaluator_of(game).digest for game in games)
    assert first == again != other


def test_a_damaged_weights_file_is_named(add_game):
    game = add_dice(add_game)
    (weights := game.folder / "evaluator.npz").write_bytes(weights.read_bytes()[:300])
    with pytest.raises(GameFolderError, match=r"evaluator\.npz cannot be read"):
        evaluator_of(game)


@pytest.mark.parametrize("answer", ["[float('nan')] * 4", "[1 / 0]", "[1, 2, 3]"])
def test_a_failing_feature_is_an_error_of_the_game(add_game, answer):
    game = add_dice(add_game, features=f"def features(*_): return {answer}")
    with pytest.raises(GameError):
        evaluator_of(game).luck(records_of(game, 2, 1))
