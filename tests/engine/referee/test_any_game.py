"""The referee with games that are large, endless or broken."""

from unittest.mock import patch

import msgspec
import pytest

from arena_game import GameError
from engine.referee import Limits, live
from engine.referee.affinity import cpus_for_matches
from engine.referee.clock import Clock
from engine.referee.parallel import Batch, Pool
from engine.referee.rerun import rerun_leg
from engine.sandbox import Sandbox
from tests.support.examples import EXAMPLES
from tests.support.games import COUNTING

from .cast import AMPLE, SEED, bot, faults, play


def counting(add_game, changes, manifest=""):
    return add_game("count", {"game.toml": manifest, "rules.py": COUNTING["rules.py"] + changes})


def test_a_turn_far_longer_than_a_pipe_costs_a_bot_no_sleep(add_game):
    long = 'Count.uncopied_view = lambda *_: {"text": "x" * 3_000_000}\n'
    counting(add_game, long + 'Count.events = lambda *_: [{"text": "x" * 2_000_000}]')
    reader = bot(on_message="log(len(line) // 10**6)")
    with patch.object(Clock, "idle", autospec=True, side_effect=Clock.idle) as charge_sleep:
        match = play(reader, reader, game="count")
    assert not faults(match)
    assert charge_sleep.call_count < 20  # of the 500 times that the pipe was filled
    assert match.bots[0].log.split() == ["0", "5", "5", "2", "0", "5", "2"]


def test_a_bot_that_does_not_read_a_long_turn_is_timed_out(add_game):
    counting(add_game, 'Count.uncopied_view = lambda *_: {"text": "x" * 1_000_000}')
    limits = Limits(move_ms=1, reserve_ms=1, startup_ms=300, idle_ms=0)
    deaf = bot(setup="time.sleep(60)")
    match = play(deaf, deaf, game="count", limits=limits, stop_after=lambda record: record.faults)
    assert [fault.kind for fault in faults(match)] == ["timeout", "timeout"]


def test_a_bot_chooses_among_thousands_of_actions(add_game):
    add_game("rectangles", copy_of=EXAMPLES["rectangles"])
    match = play(bot("log(len(message['legal']))"), bot(), game="rectangles")
    assert not faults(match)
    assert int(match.bots[0].log.split()[0]) > 1000


@pytest.mark.parametrize(
    ("changes", "manifest", "words"),
    [
        *(
            (f"{part} = lambda *_: 1 / 0", "", r'(?s)ZeroDivisionError.*rules\.py", line')
            for part in (
                "Counting.deal",
                "Count.legal_actions",
                "Count.apply",
                "Count.events",
                "Count.uncopied_view",
                "Count.ranks",
            )
        ),
        ("Count.apply = lambda *_: open('/no/such/file')", "", "FileNotFoundError"),
        ("Count.uncopied_view = lambda *_: {'a': object()}", "", "TypeError"),
        ("Count.events = lambda self, *_: [object()] * self.over", "", "TypeError"),
        ("Count.legal_actions = lambda _: []", "", "gives seat 0 no legal action"),
        ("GOAL = 100", "move_cap = 10", "not over after its move_cap of 10 actions"),
        ("", "points = [0, 5]", "from 0 to 5 points, but gave None"),
        ("Count.scores = lambda _: [6, 0]", "points = [0, 5]", r"but gave \[6, 0\]"),
    ],
)
def test_a_failure_of_the_game_blames_no_bot(add_game, changes, manifest, words):
    counting(add_game, changes, manifest)
    with pytest.raises(GameError, match=words):
        play(bot(), bot(), game="count")


def test_a_game_may_end_on_the_last_move_of_its_cap(add_game):
    counting(add_game, "", "move_cap = 3")
    assert len(play(bot(), bot(), game="count").records[0].actions) == 3


def test_a_games_failure_leaves_batches_reruns_and_peoples_games(add_game):
    sound = counting(add_game, "")
    record = play(bot(), bot(), game=sound.slug).records[0]
    rules = COUNTING["rules.py"] + "Count.apply = lambda *_: 1 / 0"
    game, program = add_game("broken", COUNTING | {"rules.py": rules}), bot().program

    batch = Batch("broken", [bot(), bot()], range(1), SEED, AMPLE)
    pool = Pool(Sandbox(), cpus_for_matches()[:1])
    with pool, pytest.raises(GameError, match="ZeroDivisionError"):
        list(pool.in_order([batch]))
    with pytest.raises(GameError, match="ZeroDivisionError"):
        list(
            rerun_leg(
                [(msgspec.structs.replace(record, game="broken"), 0)], program, AMPLE, Sandbox()
            )
        )
    with (
        live.seated(game, {0: program}, seed=SEED, limits=AMPLE, launcher=Sandbox()) as opponents,
        pytest.raises(GameError, match="ZeroDivisionError"),
    ):
        opponents.move(live.deal(game, 2, SEED), [])
