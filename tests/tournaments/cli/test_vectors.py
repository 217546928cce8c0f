"""`arena vectors`. The tests of Cheeky Monkey also check a port of its rules with them."""

import json

import pytest
from typer.testing import CliRunner

from arena_game import GAMES
from tests.support.examples import EXAMPLES
from tests.support.games import COUNTING
from tournaments.cli import app


def arena_vectors(*words):
    return CliRunner().invoke(app, ["vectors", *map(str, words)], catch_exceptions=False)


def written(folder, game, *words):
    result = arena_vectors(game, "--output", folder / "out", "--json", *words)
    lines = list(map(json.loads, (folder / "out").read_text().splitlines()))
    assert json.loads(result.stdout)["moves"] == sum(line["type"] == "move" for line in lines)
    return lines


@pytest.mark.parametrize("slug", ["hungry-monkey", *EXAMPLES])
def test_the_chance_and_the_actions_give_the_result(add_game, tmp_path, slug):
    game = add_game(slug, copy_of=EXAMPLES[slug]) if slug in EXAMPLES else GAMES[slug]
    start, *moves, end = written(tmp_path, slug, "--games", 1, "--tries", 0)
    chance = [outcome for line in (start, *moves) for outcome in line["chance"]]
    state = game.replay(start["players"], chance)
    for move in moves:
        assert (move["seat"], move["legal"]) == (state.seat, list(state.legal_actions()))
        assert len(move["events"]) == start["players"]
        assert move["events"][move["seat"]]["action"] == move["action"]
        state.apply(move["action"])
    assert (state.over, state.ranks()) == (True, end["ranks"])


def test_a_seed_gives_the_same_file(tmp_path):
    words = ["hungry-monkey", "--games", 1, "--tries", 2, "--seats", 2]
    first, again = (written(tmp_path, *words) for _ in range(2))
    assert first == again != written(tmp_path, *words, "--seed", "other")


def test_a_failure_of_the_rules_is_shown(add_game, tmp_path):
    add_game("count", COUNTING | {"rules.py": COUNTING["rules.py"] + "Count.view = lambda *_: 1/0"})
    result = arena_vectors("count", "--output", tmp_path / "out", "--tries", 0)
    assert (result.exit_code, "ZeroDivisionError" in result.stderr) == (1, True)


@pytest.mark.parametrize(
    ("words", "reason"),
    [(["--seats", 9], "2 to 6 seats, not 9"), (["--output", "no/such"], "Cannot write 'no/such'")],
)
def test_a_mistake_is_named(words, reason):
    result = arena_vectors("cheeky-monkey", *words)
    assert (result.exit_code, reason in result.stderr) == (2, True)
