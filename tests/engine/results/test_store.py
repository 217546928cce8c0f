"""Results that are kept by content."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from arena_game import GAMES
from engine.programs import read_upload
from engine.referee import BotResult, FaultKind, FaultReport, Limits, MatchResult
from engine.referee.parallel import Played
from engine.results import Key, Store, StoreError, bot_id, terms_of
from engine.results.batches import keep_batch, kept_batches
from engine.scoring import Points
from tests.support.games import COUNTING

KEY = Key("terms", ("a", "b"), b"seed")


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path / "new" / "results")) as store:
        yield store


def test_a_bot_is_known_by_its_content_and_not_its_name():
    one, other = (read_upload("bot.py", code) for code in (b"1\n", b"2\n"))
    assert bot_id(read_upload("new.py", b"1\r\n")) == bot_id(one)
    assert len(set(map(bot_id, [one, other, replace(one, overrides={"risk": 1})]))) == 3


def test_other_rules_seats_clocks_and_purposes_are_other_terms():
    game = GAMES["cheeky-monkey"]
    usual = {"game": game, "table_size": 2, "limits": Limits.of(game), "purpose": "one"}
    changes = [{}, {"game": GAMES["hungry-monkey"]}, {"table_size": 3}, {"purpose": "other"}]
    changes += [{"limits": Limits.of(game, move_ms=7)}]
    assert len({terms_of(**usual | change) for change in changes}) == len(changes)


def test_what_bots_can_import_is_part_of_the_terms(add_game, monkeypatch):
    game = add_game("count", COUNTING)
    terms = partial(terms_of, game, 2, Limits.of(game), "one")
    seen = {terms()}
    (game.folder / "encoder.py").write_text("SIZE = 1")
    seen.add(terms())
    for packages in ("scipy onnxruntime", "onnxruntime  scipy"):
        monkeypatch.setenv("ARENA_PACKAGES", packages)
        seen.add(terms())
    assert len(seen) == 3


def test_no_deal_is_kept_twice(store):
    ranges = [range(5, 10), range(5, 10), range(9, 12), range(20), range(5), range(10, 11)]
    assert [store.add(KEY, deals, b"") for deals in ranges] == [1, 0, 0, 0, 1, 1]
    assert [row.deals for row in store.rows(KEY)] == [range(5), range(5, 10), range(10, 11)]
    assert store.add(KEY._replace(seed=b"other"), range(5), b"")


def test_writers_at_once_keep_each_deal_once(store):
    def write(_):
        with closing(Store(store.path)) as own:
            return sum(own.add(KEY, range(deal, deal + 1), b"") for deal in range(10))

    with ThreadPoolExecutor(3) as threads:
        assert sum(threads.map(write, range(3))) == len(store.rows(KEY)) == 10


def test_a_reader_sees_what_is_added_after_it_was_all_forgotten(store):
    store.add(KEY, range(1), b"old")
    [seen] = store.rows_on("terms")
    store.forget([KEY])
    store.add(KEY, range(1), b"new")
    assert [row.data for row in store.rows_on("terms", seen.number)] == [b"new"]


def test_a_note_is_kept_until_it_is_removed(store):
    for text in ("one", "two", None):
        store.remember("name", text)
        assert store.recall("name") == text


@pytest.mark.parametrize("finish", [1, Points(-2.5, 26, True)])
def test_a_batch_comes_back_as_it_was_but_for_its_logs(store, finish):
    fault = FaultReport(FaultKind.CRASH, 0, 1, 7, "It ended.", "oops")
    bot = BotResult("", 0.5, None, "", [fault], 2, 0.25, [], 9, [0.1])
    match = MatchResult([], 9, 1.5, [[[finish, finish]]], [bot])
    logged = replace(match, bots=[replace(bot, name="mine", log="secret")])
    keep_batch(store, KEY, range(1), Played(logged, np.array([[0.1, 1 / 3]])))
    kept = kept_batches(store, KEY)[range(1)]
    assert (kept.match, kept.controls.tolist()) == (match, [[0.1, 1 / 3]])
    assert type(kept.match.finishes[0][0][0]) is type(finish)


def test_a_damaged_file_is_named_and_left_as_it_is(tmp_path):
    (file := tmp_path / "results").write_text("my own notes " * 99)
    with pytest.raises(StoreError, match=r"results'.*not a database"):
        Store(file)
    assert file.read_text() == "my own notes " * 99
