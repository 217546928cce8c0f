"""A match that is cut into parts for a pool, with real bots in the real sandbox."""

import multiprocessing
from dataclasses import replace

import numpy as np
import pytest

from arena_game import GAMES
from engine.luck.meter import LuckMeter
from engine.referee import parallel
from engine.referee.affinity import cpus_for_matches
from engine.referee.log import HEAD_BYTES, TAIL_BYTES, Log
from engine.referee.parallel import Batch, Pool
from engine.referee.parts import default_part_deals, play_in_parts
from engine.referee.workers import ThreadWorker
from engine.sandbox import Sandbox

from .cast import AMPLE, SEED, bot, house, play

GAME = "cheeky-monkey"


def in_parts(*contenders, deals, part_deals, cores=1, luck=False):
    whole = Batch(GAME, contenders, range(deals), SEED, AMPLE, luck, keeps_records=True)
    records = []
    with Pool(Sandbox(), (cpus_for_matches() * cores)[:cores]) as pool:
        played = play_in_parts(pool, whole, part_deals, records.append)
    return played, sorted(records, key=lambda record: record.leg)


def games(records):
    return [(each.deal, each.leg, each.actions, each.faults) for each in records]


def untimed(match):
    return [replace(each, seconds=0, moves=[], starts=[]) for each in match.bots]


@pytest.fixture
def all_at_once(monkeypatch):
    """Every core begins a part before any part has ended."""
    monkeypatch.setattr(parallel, "ALONE_SECONDS", -1)
    monkeypatch.setattr(parallel, "ProcessWorker", ThreadWorker)


def test_parts_give_the_games_logs_and_luck_of_the_uncut_match(all_at_once, monkeypatch):
    for module in ("engine.luck.meter", "engine.luck.habits", "engine.referee.parts"):
        monkeypatch.setattr(f"{module}.DEALS_TOGETHER", 3)
    contenders = bot(on_message="log(message.get('bot_seed', ''))"), house(), house("random")
    uncut = play(*contenders, deals=4)
    played, records = in_parts(*contenders, deals=4, part_deals=2, cores=3, luck=True)
    assert games(records) == games(uncut.records)
    assert [each.first_deal for each in records] == [None, None, 2, 2] * 3
    assert untimed(played.match) == untimed(uncut)
    assert (played.match.finishes, played.match.decisions) == (uncut.finishes, uncut.decisions)

    meter = LuckMeter(GAMES[GAME], 3)
    for record in uncut.records:
        meter.add(record)
    np.testing.assert_allclose(played.controls, meter.controls(), atol=1e-6)


@pytest.mark.parametrize("cores", [1, 6])
def test_three_faults_forfeit_the_rest_of_a_leg_across_its_parts(all_at_once, cores):
    contenders = bot("sys.exit(1)"), house()
    uncut = play(*contenders, deals=6)
    played, records = in_parts(*contenders, deals=6, part_deals=2, cores=cores)
    assert games(records) == games(uncut.records)
    assert untimed(played.match) == untimed(uncut)
    assert (len(uncut.bots[0].faults), uncut.bots[0].forfeits) == (6, 6)


def test_a_bot_that_remembers_plays_alike_on_any_number_of_cores(monkeypatch):
    monkeypatch.setattr(parallel, "ALONE_SECONDS", -1)
    choosing = "reply = json.dumps(dict(action=message['legal'][-(games % 2)])).encode() + b'\\n'"
    learner = bot(choosing, on_exit="log(games)")
    (one, alone), (two, shared) = (
        in_parts(learner, house(), deals=5, part_deals=3, cores=cores) for cores in (1, 2)
    )
    assert alone == shared
    assert one.match.bots[0].log.split() == two.match.bots[0].log.split() == ["3", "2", "3", "2"]
    assert multiprocessing.active_children() == []


def test_a_longer_match_has_longer_parts():
    sizes = [default_part_deals(GAMES[GAME], deals) for deals in (25, 3_200, 5_000, 100_000)]
    assert sizes == [100, 100, 175, 1_000]


def test_joined_logs_are_cut_as_one_log_would_be():
    pieces = [b"a" * 10, b"b" * (HEAD_BYTES + TAIL_BYTES) + b"end of b", b"c" * 100]
    whole, joined = Log(), Log()
    for piece in pieces:
        whole.write(piece)
        (part := Log()).write(piece)
        joined.extend(part)
    assert joined.text() == whole.text()
