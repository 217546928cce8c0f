"""`arena review`."""

import gzip
import json
import multiprocessing
import os
import signal

import msgspec
import pytest
import typer
from typer.testing import CliRunner

from arena_game import GAMES
from engine.records import encode_records
from engine.review import NoReviewError
from engine.review.processes import review_games
from tests.engine.luck.dice import add_dice
from tests.engine.review.games import played, played_by
from tournaments.cli.review import review

app = typer.Typer()
app.command()(review)


def arena_review(file, *words):
    return CliRunner().invoke(app, [str(file), *map(str, words)], catch_exceptions=False)


def saved(folder, records, name="games.jsonl"):
    (folder / name).write_bytes(encode_records(records))
    return folder / name


@pytest.fixture(scope="module")
def records():
    return played_by(GAMES["cheeky-monkey"], ["greedy", "random"], deals=2)


def test_the_json_names_each_mistake_by_line_and_index_with_the_costliest_first(tmp_path, records):
    file = tmp_path / "games.jsonl.gz"
    file.write_bytes(gzip.compress(b"\xef\xbb\xbf\r\n" + encode_records(records)))
    found = json.loads(arena_review(file, "--as", "random", "--json").stdout)
    assert (found["bot"], found["games"]) == ("random", 2)
    costs = [move["cost"] for move in found["moves"]]
    assert costs == sorted(costs, reverse=True)
    assert 0 < costs[-1] <= costs[0] <= 1
    assert sum(kind["count"] for kind in found["kinds"]) == len(costs)
    assert sum(kind["cost"] for kind in found["kinds"]) == pytest.approx(found["cost"], abs=1e-3)
    for move in found["moves"]:
        assert records[move["line"] - 2].actions[move["at"]] == move["action"] != move["best"]


def test_the_report_gives_the_command_that_opens_each_move(tmp_path, records):
    file = saved(tmp_path, records, "my games.jsonl")
    words = ["--as", "random", "--games", 1, "--kind", "Steal", "--top", 1]
    [move] = json.loads(arena_review(file, *words, "--json").stdout)["moves"]
    text = arena_review(file, *words).stdout
    assert text.startswith("random, in 1 game. A win is 100 points.")
    assert f'{100 * move["cost"]:.1f}  misses a steal: chose "{move["action"]}"' in text
    assert text.count("arena view") == 1
    assert text.endswith(f"arena view '{file}' --lines 1 --move {move['at'] + 1} --review\n")


def test_each_move_comes_with_what_the_bot_saw_and_noted(tmp_path, records):
    notes = {at: {"note": f"at\n{at}"} for at in range(len(records[1].actions))}
    file = saved(tmp_path, [records[0], msgspec.to_builtins(records[1]) | {"annotations": notes}])
    words = ["--as", "random", "--lines", 2]
    moves = json.loads(arena_review(file, *words, "--json").stdout)["moves"]
    assert len(moves) > 1
    for move in moves:
        state = GAMES["cheeky-monkey"].replay(2, records[1].chance)
        for action in records[1].actions[: move["at"]]:
            state.apply(action)
        assert (move["line"], move["view"]) == (2, state.view(move["seat"]))
        assert move["note"] == f"at\n{move['at']}"
    assert f"Its note: at / {moves[0]['at']}\n" in arena_review(file, *words).stdout
    assert "No mistaken move has 'swop'" in arena_review(file, *words, "--kind", "swop").stderr


def test_a_few_games_are_taken_from_every_leg(tmp_path, records):
    legs = [
        msgspec.structs.replace(record, deal=deal, leg=leg, bots=bots)
        for leg, bots in enumerate([["mine", "other"], ["other", "mine"]])
        for deal, record in enumerate(records)
    ]
    found = arena_review(saved(tmp_path, legs), "--as", "mine", "--games", 2, "--json")
    moves = json.loads(found.stdout)["moves"]
    assert {(move["line"], move["seat"]) for move in moves} == {(1, 0), (3, 1)}


def test_an_operators_game_gets_the_same_review_on_any_number_of_cores(tmp_path, add_game):
    game = add_dice(add_game, goal=10)
    games = (played(game, 2 + seed % 3, seed) for seed in range(40))
    named = [msgspec.structs.replace(each, bots=["mine"] * each.players) for each in games]
    one, two = (arena_review(saved(tmp_path, named), "--json", "--cores", n) for n in (1, 2))
    assert json.loads(one.stdout)["games"] == sum(each.players for each in named)
    assert json.loads(one.stdout)["moves"]
    assert two.stdout == one.stdout


def test_ctrl_c_spares_a_process_that_is_starting_and_its_death_is_told(records):
    def jobs(sent):
        yield records[0], []
        [process] = set(multiprocessing.active_children()) - others
        os.kill(process.pid, sent)

    others = set(multiprocessing.active_children())
    assert len(list(review_games(jobs(signal.SIGINT), 40, 2))) == 1
    with pytest.raises(NoReviewError, match="has died"):
        list(review_games(jobs(signal.SIGKILL), 40, 2))


def test_a_variant_is_chosen_by_its_parameters(tmp_path, records):
    bots = ["bots/mine.py,a=1,b=2", "bots/mine.py,a=2"]
    file = saved(tmp_path, [msgspec.structs.replace(records[0], bots=bots)])
    assert arena_review(file, "--as", "mine,b=2,a=1").stdout.startswith(bots[0])
    file = saved(tmp_path, [msgspec.structs.replace(records[0], bots=[bots[1], "other"])])
    assert "Which bot is 'mine,a=3'?" in arena_review(file, "--as", "mine,a=3").stderr


def test_a_game_scored_by_points_is_not_told_in_wins(tmp_path, add_game):
    game = add_game(
        "by-points", {"game.toml": "points = [0, 200]"}, copy_of=add_dice(add_game).folder
    )
    text = arena_review(saved(tmp_path, [played(game, 2, 0)]), "--seat", 0).stdout
    assert text.startswith("Seat 0, in 1 game. These points are not the game's own")


def test_what_cannot_be_reviewed_is_refused_in_words(tmp_path, add_game, records):
    unfitted = played(add_dice(add_game, fitted=False), 2, 0)
    too_large = played(add_dice(add_game, "larger", seats=(2, 5)), 5, 0)
    false = msgspec.structs.replace(records[0], actions=records[0].actions[:-1])
    for games, words, told in (
        ([], [], "holds no game records"),
        (records, [], "Give --as one of: greedy, random"),
        (records, ["--as", "other"], "Which bot is 'other'?"),
        (records, ["--lines", 3], "holds no game records on lines 3"),
        ([false], ["--seat", 0], "Line 1"),
        ([unfitted], ["--seat", 0], "so run: arena fit-evaluator dice"),
        ([too_large], ["--seat", 0], "not fitted at that table size"),
        ([unfitted, *records], ["--seat", 0], "mixes cheeky-monkey with dice"),
    ):
        result = arena_review(saved(tmp_path, games), *words)
        assert (result.exit_code, result.stdout) == (2, "")
        assert told in result.stderr
