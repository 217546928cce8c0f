"""The example games, of which two are taken from the manual as it is written."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from arena_game.folders import using_folder
from engine.records import FaultKind, FaultMark, GameRecord, encode_records, verify_lines
from tests.arena_game.small_games import played_out
from tests.engine.games.playing import play, random_steps, seed
from tests.support.examples import DOCS, EXAMPLES, FROM_GUIDES, LISTINGS


@pytest.fixture
def game(request):
    with using_folder(EXAMPLES[request.param]) as game:
        yield game


def example(*slugs):
    return pytest.mark.parametrize("game", slugs, indirect=True)


@example(*EXAMPLES)
def test_its_records_verify(game):
    states = [played_out(game.deal(size, seed(n)), n) for size in game.table_sizes for n in (0, 1)]
    lines = encode_records(GameRecord.of(game, state) for state in states).splitlines()
    assert (verify_lines(lines).ok, verify_lines(lines).bad) == (len(states), [])


@example(*EXAMPLES)
def test_a_sample_agrees_with_what_the_seat_knows_and_can_be_played_out(game):
    for number, size in enumerate(game.table_sizes * 2):
        for state in random_steps(game.deal(size, seed(number)), number):
            if state.over:
                break
            seat = state.seat
            known = state.view(seat), state.events(seat)
            sampler = game.sampler(*known)
            if len(state.actions) < 3:
                assert 1 in played_out(sampler()).ranks()
            sample = sampler()
            assert (sample.seat, sample.legal_actions()) == (seat, state.legal_actions())
            assert (sample.view(seat), sample.events(seat)) == known


@example("connect-four")
def test_sampling_may_go_back_or_to_another_line_of_play(game):
    for actions in ("333", "3", "2222", "22"):
        state = play(game.replay(2, []), *actions)
        assert game.sampler(state.view(0), state.events(0))().view(0) == state.view(0)


def test_connect_four_takes_at_most_80_lines():
    assert len(LISTINGS["games/connect-four/rules.py"].splitlines()) <= 80


@example("connect-four")
def test_connect_four_plays_as_openspiels_does(game):
    import pyspiel

    theirs, results = pyspiel.load_game("connect_four"), set()
    for number in range(700):
        ours, other = game.deal(2, seed(number)), theirs.new_initial_state()
        for column in played_out(ours, number).chance + ours.actions:
            assert not other.is_terminal()
            other.apply_action(int(column))
        assert other.is_terminal()
        assert ours.ranks() == [1 + (value < 0) for value in other.returns()]
        results.add(tuple(ours.ranks()))
    assert results == {(1, 2), (2, 1), (1, 1)}


@example("connect-four")
def test_connect_fours_openings_vary_and_are_as_documented(game):
    assert len({str(game.deal(2, seed(number)).view(0)["board"]) for number in range(25)}) >= 23
    columns = ", ".join(game.deal(2, bytes(32)).chance)
    assert f"opens in the columns {columns}." in (DOCS / "records.md").read_text()


@example("small-poker")
@pytest.mark.parametrize(
    ("actions", "scores", "shown"),
    [
        ("check check check", [-1, 2, -1], ["2", "A", "K"]),
        ("bet fold fold", [2, -1, -1], []),
        ("check bet call fold", [-1, 4, -3], ["A", "K"]),
    ],
)
def test_small_poker_pays_the_pot_and_shows_cards_only_at_a_showdown(game, actions, scores, shown):
    state = game.replay(3, ["2", "A", "K"])
    assert [state.view(seat)["opening"] for seat in range(3)] == [["2"], ["A"], ["K"]]
    play(state, *actions.split())
    assert (state.over, state.scores()) == (True, scores)
    assert list(state.events(0)[-1].get("shown", {}).values()) == shown


@example("sealed-bids")
def test_a_simultaneous_move_is_hidden_until_all_have_moved(game):
    low, high = (play(game.replay(2, ["4", "5"]), bid) for bid in "16")
    assert (low.view(1), low.events(1)) == (high.view(1), high.events(1))
    event = {"seat": 1, "action": "?", "chance": ["5"], "bids": ["6", "2"]}
    assert play(high, "2").events(0, 1) == [event]


@example("rectangles")
def test_rectangles_has_thousands_of_actions(game):
    assert len(game.deal(2, seed(0)).legal_actions()) > 2000


def test_any_seat_can_fail_at_the_first_action_without_forfeiting():
    assert not FaultMark.of_fault(1, FaultKind.CRASH, 0).is_forfeit
    assert FaultMark(1, "crash", 0).is_forfeit  # an older record


def shell(commands, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = {**os.environ, "PATH": path, "PYTEST_ADDOPTS": "-p no:django"}
    done = subprocess.run(
        ["sh", "-ec", commands], cwd=folder, env=env, capture_output=True, text=True, timeout=240
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_guides_commands_and_bot_work_as_written():
    [commands] = re.findall(r"```sh\n(.*?)```", (DOCS / "writing-a-game.md").read_text(), re.DOTALL)
    commands += "arena play connect-four bots/finisher.py house:random --deals 20 --seed 1 --json"
    finisher, _ = json.loads(shell(commands, FROM_GUIDES).splitlines()[-1])["bots"]
    assert finisher["score"] > 0.55
    assert not finisher["faults"]


def test_a_new_games_next_steps_work(tmp_path):
    written = json.loads(shell("arena new-game 'our games/dice' --json", tmp_path))
    assert "4 passed" in shell("\n".join(written["next"]), tmp_path)
