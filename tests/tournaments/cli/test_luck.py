"""Luck in `arena play` and `arena compare`, with real bots in the real sandbox."""

import json
import re

import pytest
import typer
from typer.testing import CliRunner

from tests.engine.luck.dice import add_dice
from tests.engine.luck.dice_matches import BANKS_AT, BROKEN_FEATURES
from tournaments.cli.compare import compare
from tournaments.cli.play import play

app = typer.Typer()
app.command()(play)
app.command()(compare)


@pytest.fixture
def bots(tmp_path):
    for points in 7, 16, 11:
        (tmp_path / f"at{points}.py").write_text(BANKS_AT % points)
    return [tmp_path / f"at{points}.py" for points in (7, 16, 11)]


def arena(command, *words):
    terms = ["--seed", "1", "--move-ms", "5000"]
    result = CliRunner().invoke(app, [command, "dice", *map(str, words), *terms])
    assert result.exit_code == 0, result.output
    return result


def test_play_gives_each_bot_both_scores_and_their_errors(add_game, bots):
    add_dice(add_game)
    found = json.loads(arena("play", *bots, "--deals", 40, "--json").stdout)["bots"]
    assert sum(bot["adjusted"] for bot in found) == pytest.approx(1.5)
    for bot in found:
        assert 0 < bot["adjusted_error"] < bot["score_error"]
        assert 0 < abs(bot["adjusted"] - bot["score"]) < 3 * bot["score_error"]

    shown = arena("play", *bots[:2], "--deals", 10).stdout
    assert "Without luck" in shown
    assert len(re.findall(r"\d\.\d% ± \d+\.\d", shown)) == 4


def test_a_single_deal_has_no_errors_and_luck_can_be_kept(add_game, bots):
    add_dice(add_game)
    bot, _ = json.loads(arena("play", *bots[:2], "--deals", 1, "--json").stdout)["bots"]
    assert (bot["score_error"], bot["adjusted"], bot["adjusted_error"]) == (
        None,
        bot["score"],
        None,
    )
    assert "Without luck" not in arena("play", *bots[:2], "--deals", 1, "--keep-luck").stdout


def test_compare_has_a_narrower_interval_from_the_same_deals(add_game, bots):
    add_dice(add_game)
    words = ["compare", *bots[:2], "--max-deals", 50, "--json", "--cores"]
    adjusted, raw = (json.loads(arena(*words, *more).stdout) for more in ([2], [1, "--keep-luck"]))
    assert (adjusted["score"], adjusted["counts"]) == (raw["score"], raw["counts"])
    assert raw["adjusted"] is None
    assert adjusted["high"] - adjusted["low"] < 0.85 * (raw["high"] - raw["low"])


@pytest.mark.parametrize("words", [["play", "--deals"], ["compare", "--max-deals"]])
def test_an_evaluator_that_fails_costs_only_a_warning(add_game, bots, words):
    add_dice(add_game, features=BROKEN_FEATURES)
    result = arena(words[0], *bots[:2], words[1], 2, "--json")
    report = json.loads(result.stdout)
    assert (report["games"], (report | report["bots"][0])["adjusted"]) == (4, None)
    assert [bot["faults"] for bot in report["bots"]] == [{}, {}]
    assert "luck is not taken out" in result.stderr
    assert "oops" in result.stderr
