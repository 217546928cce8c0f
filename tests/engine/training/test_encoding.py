"""Encoders: in the sandbox, on records, and under `arena check-game`."""

import gzip
import random
import zlib

import numpy as np
import pytest
from msgspec.structs import replace

from arena_game import GAMES
from arena_game.folders import read_folder
from arena_kit import ask, rl
from engine.conformance.suite import Suite
from engine.programs import Program
from engine.records import FaultMark, RecordError, encode_records
from engine.referee import Contender
from tests.engine.games.playing import positions
from tests.engine.referee.cast import faults, house, play
from tests.engine.replay.games import record_of
from tests.engine.training.games import BUILT_IN, CONNECT_FOUR, install

GAME = "cheeky-monkey"
REPORTER = b"""
import importlib.util, random, zlib
from arena_kit import note, rl, run

assert not importlib.util.find_spec("gymnasium")

def policy(observation, mask):
    action = random.choice(mask.nonzero()[0])
    note(zlib.crc32(observation), zlib.crc32(mask), action)
    return action

run(rl.as_bot(policy))
"""


@pytest.mark.parametrize(
    ("slug", "players"),
    [(GAME, 3), ("hungry-monkey", 3), ("connect-four", 2), ("spiel-board", 2), ("spiel-cards", 2)],
)
def test_a_bot_in_the_sandbox_gets_the_very_numbers_of_training(add_game, tmp_path, slug, players):
    install(add_game, slug)
    reporter = Contender("reporter", Program({"main.py": REPORTER}, "main.py"))
    match = play(reporter, *[house("random", slug)] * (players - 1), game=slug)
    assert not faults(match)
    (tmp_path / "games.jsonl").write_bytes(encode_records(match.records))
    expected = [
        f"{zlib.crc32(each.observation)} {zlib.crc32(each.action_mask)} {each.action}"
        for each in rl.examples(tmp_path / "games.jsonl", slug, bot="reporter")
    ]
    assert expected
    assert [move.note for move in match.bots[0].moves] == expected


@pytest.mark.parametrize("slug", BUILT_IN)
@pytest.mark.parametrize("players", [2, 5])
def test_an_observation_is_the_same_whatever_the_seat_cannot_know(slug, players):
    code, game = rl.encoding(slug, players), GAMES[slug]
    assert (code.size, code.action_count) == (
        rl.encoding(slug).size,
        rl.encoding(slug).action_count,
    )
    random.seed(0)
    for state in positions(game, players, 0, every=17):
        twin = game.sampler(state.view(state.seat), state.events(state.seat))()
        assert np.array_equal(code.observe(twin, state.seat), code.observe(state, state.seat))


def test_an_encoder_is_no_part_of_a_games_digest(add_game):
    game = add_game("copy", copy_of=GAMES[GAME].folder)
    (game.folder / "encoder.py").unlink()
    assert read_folder(game.folder, "copy")["digest"] == GAMES[GAME].digest


@pytest.mark.parametrize("answer", [2, None, "draw"])
def test_a_policy_is_told_what_the_mask_allowed(answer):
    state = GAMES[GAME].deal(2, bytes(32))
    state.apply("draw")
    with pytest.raises(ValueError, match=r"but the mask allows only \[0, 1\]"):
        ask(rl.as_bot(lambda observation, mask: answer), GAME, state)


# Records


def test_examples_are_what_the_environment_put_to_its_agents(tmp_path):
    env, steps, generator = rl.env("hungry-monkey", 3), [], random.Random(0)
    env.reset(seed=0)
    while env.choices:
        steps.append((env.agent_selection, env.last()[0], generator.choice(list(env.choices))))
        env.step(steps[-1][-1])
    record = record_of(GAMES[GAME], 2)
    own = type(record).of(GAMES["hungry-monkey"], env.game_state)
    saved = b"\xef\xbb\xbf" + encode_records([record, own]).replace(b"\n", b"\r\n\r\n")
    (tmp_path / "games.jsonl.gz").write_bytes(gzip.compress(saved))
    examples = rl.examples(tmp_path / "games.jsonl.gz", "hungry-monkey")
    for (agent, seen, action), example in zip(steps, examples, strict=True):
        assert np.array_equal(example.observation, seen["observation"])
        assert np.array_equal(example.action_mask, seen["action_mask"])
        assert (example.action, example.reward) == (action, env.rewards[agent])


def test_the_referees_moves_after_a_fault_are_no_examples(tmp_path):
    def count(*marks, bot):
        record = record_of(GAMES[GAME], 2, bots=["a", "b"], faults=list(marks))
        (tmp_path / "games.jsonl").write_bytes(encode_records([record]))
        return len(list(rl.examples(tmp_path / "games.jsonl", GAME, bot=bot)))

    assert count(FaultMark(0, "crash", 2), bot="a") == 1  # its first draw is forced
    assert count(FaultMark(0, "crash", 2), bot="b") == count(bot="b") > 1


@pytest.mark.parametrize(
    ("change", "wanted", "reason"),
    [
        ({}, {"bot": "c"}, "no games by 'c'. Among its bots are: a, b"),
        ({}, {"players": 4}, "no games of cheeky-monkey at 4 seats"),
        ({"actions": ["stop"]}, {}, r"Line 1 of .*actions\[0\]"),
    ],
)
def test_a_file_with_nothing_to_learn_from_is_refused(tmp_path, change, wanted, reason):
    record = replace(record_of(GAMES[GAME], 2, bots=["a", "b"]), **change)
    (tmp_path / "games.jsonl").write_bytes(encode_records([record]))
    with pytest.raises(RecordError, match=reason):
        list(rl.examples(tmp_path / "games.jsonl", GAME, **wanted))


# arena check-game


def report_on(add_game, encoder):
    suite = Suite(GAMES[install(add_game, "connect-four", encoder)], effort=0.1)
    suite.check_encoder()
    return suite.report


def test_the_manuals_encoder_passes(add_game):
    report = report_on(add_game, CONNECT_FOUR)
    assert (report.passed, report.problems) == (["encoder"], [])


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("range(COLUMNS)", "range(6)", "`actions` lacks '6'"),
        ("range(COLUMNS)", "[*range(COLUMNS), 3]", "`actions` has '3' twice"),
        ("cell == kind", "2 * (cell == kind)", "`observe` gives 2 as number"),
        ("cell == kind", "float('nan')", "`observe` gives nan as number 0"),
        ("in cells]", "in cells] + [0] * len(events)", "gave 127 numbers, but 126"),
        ("cell == kind", "__import__('random').random()", "other numbers for the same view"),
        ('view["seat"]', 'view["set"]', "KeyError: 'set'"),
        ("from .rules", "import msgspec\nfrom .rules", "import msgspec"),
        ("(Encoder)", "", "must hold one subclass of Encoder"),
        ("def actions", "def moves", "lacks these methods: actions"),
    ],
)
def test_a_flaw_in_an_encoder_is_named(add_game, old, new, told):
    assert told in report_on(add_game, CONNECT_FOUR.replace(old, new)).text()
