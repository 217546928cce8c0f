import json

import numpy as np
import pytest
from typer.testing import CliRunner

from engine.luck import evaluator_of
from engine.luck.features import result_of
from engine.records import GameRecord
from tests.engine.games.playing import seed
from tests.engine.luck.dice import FEATURES, add_dice
from tournaments.cli import app

TINY = ["--scale", "0.001", "--cores", "1"]


def fit(game, *options):
    return CliRunner().invoke(app, ["fit-evaluator", str(game), *options])


def short_dice(add_game, slug="dice", features=FEATURES):
    """For two seats, and over in a few turns."""
    return add_dice(add_game, slug, features, fitted=False, goal=12, seats=[2])


def banking_at(game, number, enough):
    state = game.deal(2, seed(number))
    while not state.over:
        state.apply("bank" if state.position.at_risk >= enough else "roll")
    return GameRecord.of(game, state)


def test_features_alone_give_an_evaluator_that_takes_most_luck_from_other_players(add_game):
    game = short_dice(add_game)
    result = fit("dice", "--scale", "0.03", "--cores", "1", "--json")
    assert result.exit_code == 0, result.output
    assert [each["style"] for each in json.loads(result.stdout)["tests"]] == ["careful", "careless"]
    evaluator = evaluator_of(game)
    records = [banking_at(game, number, 12) for number in range(150)]
    raw = np.array([result_of(game, record)[0, 1] for record in records])
    luck = evaluator.luck(records)[:, :, 0, 1] @ evaluator.betas(2)
    assert raw.var() > 3 * (raw - luck).var()


def test_the_seed_decides_the_weights_and_the_number_of_cores_does_not(add_game):
    game = short_dice(add_game)

    def weights(*options):
        result = fit(game.folder, *TINY, *options)
        assert result.exit_code == 0, result.output
        assert f"Saved {game.folder}" in result.stdout
        with np.load(game.folder / "evaluator.npz") as arrays:
            return arrays["0 weights 0"].tolist()

    assert weights() == weights("--cores", "2") != weights("--seed", "another")


@pytest.mark.parametrize(
    ("answer", "told"),
    [("[1 / 0]", "ZeroDivisionError"), ("[float('inf')]", "finite"), ("[]", "no feature")],
)
def test_a_failing_feature_is_named_and_the_old_weights_are_kept(add_game, answer, told):
    game = short_dice(add_game, features=f"def features(*_): return {answer}")
    (old := game.folder / "evaluator.npz").write_bytes(b"old")
    result = fit("dice", *TINY)
    assert (result.exit_code, old.read_bytes()) == (1, b"old")
    assert told in result.stderr


def test_a_game_with_no_features_is_refused_in_words(add_game):
    game = short_dice(add_game)
    (game.folder / "evaluator.py").unlink()
    assert "has no evaluator.py" in fit("dice").stderr
    assert "There is no game 'dise'" in fit("dise").stderr
