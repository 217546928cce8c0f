"""`arena compare` goes on with an unfinished test. Simulated games stand in for the pool."""

import json
import os
import subprocess
from itertools import count

import numpy as np
import psutil
import pytest

from engine.referee import BotResult, MatchResult, parallel
from tests.engine.rating.simulation import random_ranks
from tournaments.cli import local
from tournaments.cli.compare_progress import Note

from .test_compare import GAME, arena_compare

BOTS = ["house:greedy", "house:random"]
OPTIONS = ["--keep-luck", "--no-sandbox", "--json", "--elo", 50]


class FakePool(parallel.Pool):
    """Equal bots' results follow from the batch. It is interrupted after `patience` batches."""

    patience = 0
    played: list

    def in_order(self, jobs):
        for number, batch in enumerate(jobs):
            if number == self.patience:
                raise KeyboardInterrupt
            FakePool.played.append(batch.deals)
            name = batch.contenders[0].name.encode()
            rng = np.random.default_rng([*batch.seed, *name, batch.deals.start])
            finishes = random_ranks([0] * len(batch.contenders), len(batch.deals), rng)
            bots = [BotResult("", 0, None, "", [], 0, 0, []) for _ in batch.contenders]
            yield batch, parallel.Played(MatchResult([], 0, 0, finishes, bots))


@pytest.fixture
def compare(monkeypatch):
    monkeypatch.setattr(parallel, "Pool", FakePool)
    seeds = map(str, count())
    monkeypatch.setattr("secrets.token_hex", lambda _: next(seeds))

    def run(*words, patience=-1):
        FakePool.patience, FakePool.played = patience, []
        return json.loads(arena_compare(GAME, *BOTS, *OPTIONS, *words).stdout) | {"seconds": 0}

    return run


@pytest.mark.parametrize("words", [[], ["--rival", "house:greedy", "--rival", "house:expert"]])
def test_an_interrupted_test_ends_as_one_that_never_stopped(compare, words):
    first, second = compare(*words, patience=1), compare(*words, patience=2)
    assert (first["verdict"], second["verdict"]) == ("interrupted", "interrupted")
    resumed, rest = compare(*words), FakePool.played
    assert resumed["seed"] == first["seed"]
    assert compare(*words, "--seed", first["seed"]) == resumed
    assert FakePool.played[3:] == rest


def test_only_a_higher_cap_goes_on_from_a_capped_test(compare):
    first, again = compare("--max-deals", 30), compare("--max-deals", 30)
    assert first["seed"] != again["seed"]
    assert compare("--max-deals", 50)["seed"] == again["seed"]
    assert FakePool.played == [range(25, 50)]


@pytest.mark.parametrize("change", [["--fresh"], ["--elo", 51], ["--seats", 3], ["--move-ms", 9]])
def test_other_terms_start_a_new_test(compare, change):
    assert compare(patience=1)["seed"] != compare(*change, patience=1)["seed"]
    assert FakePool.played == [range(25)]


def test_a_seed_that_is_not_utf_8_goes_on_too(compare):
    compare("--seed", "\udcff", patience=1)
    assert compare("--seed", "\udcff", patience=1)["deals"] == 50


def test_a_test_is_taken_before_its_bots_are_built(compare, monkeypatch):
    seeds = [compare(patience=1)["seed"]]

    def prepare_slowly(*arguments, prepare=local.prepare):
        monkeypatch.setattr(local, "prepare", prepare)
        seeds.append(compare(patience=1)["seed"])
        return prepare(*arguments)

    monkeypatch.setattr(local, "prepare", prepare_slowly)
    assert compare(patience=1)["seed"] == seeds[0] != seeds[1]


def test_a_verdict_leaves_nothing_to_go_on_from(compare):
    assert compare()["seed"] != compare(patience=1)["seed"]


def test_a_killed_command_that_nobody_has_collected_is_not_playing():
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as other:
        note = Note("seed", process=(other.pid, psutil.Process(other.pid).create_time()))
        assert note.is_in_play
        other.kill()
        os.waitid(os.P_PID, other.pid, os.WEXITED | os.WNOWAIT)
        assert not note.is_in_play


def test_a_test_that_another_command_is_playing_is_left_to_it(compare, monkeypatch):
    with monkeypatch.context() as unfinished:
        unfinished.setattr("tournaments.cli.compare_progress.Progress.close", lambda _: None)
        first = compare(patience=1)
    assert compare(patience=1)["seed"] != first["seed"]
    assert "Another command is playing" in arena_compare(GAME, *BOTS, *OPTIONS).stderr
    monkeypatch.setattr("psutil.Process.create_time", lambda _: 0.0)  # as if it had been killed
    assert compare(patience=1)["seed"] == first["seed"]
    assert FakePool.played == [range(25, 50)]
