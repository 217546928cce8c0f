"""A long match is never all in memory."""

import gzip
import json
import tracemalloc
from contextlib import contextmanager

import httpx
import pytest
from typer.testing import CliRunner

from engine.records import GameRecord, encode_records
from tests.support.cast import GAME, active_version, finish, ladder_match
from tournaments.cli import app
from tournaments.matches import playing
from tournaments.matches.models import Records

GAMES, ACTIONS = 400, 3000
TEXT_BYTES = GAMES * ACTIONS * len('"draw",')


@contextmanager
def within_a_third_of_the_text():
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < TEXT_BYTES / 3
    finally:
        tracemalloc.stop()


def long_games():
    for number in range(GAMES):
        leg, deal = divmod(number, GAMES // 2)
        yield GameRecord(1, GAME, 2, [], ["draw"] * ACTIONS, [1, 2], [9, 0], deal, leg)


@pytest.fixture
def long_match(ladder, owner, rival):
    match = finish(ladder_match(ladder, active_version(owner), active_version(rival)), 30)
    records = Records(match=match)
    records.write(long_games())
    records.save()
    return match


@pytest.mark.parametrize("address", ["/matches/{}/records.jsonl", "/api/v1/matches/{}/records"])
def test_a_download_goes_out_a_few_games_at_a_time(long_match, client, address):
    address = address.format(long_match.pk)
    client.get(address)  # so that what a first request loads is not counted
    with within_a_third_of_the_text():
        assert sum(chunk.count(b"\n") for chunk in client.get(address)) == GAMES


def test_a_worker_keeps_no_game_once_it_is_packed(play, monkeypatch):
    results, play_match = [], playing.play_match
    monkeypatch.setattr(
        playing, "play_match", lambda *a, **k: results.append(play_match(*a, **k)) or results[-1]
    )
    match = play()
    assert [result.records for result in results] == [[]]
    assert len(list(match.records.read())) == 8


def test_the_command_never_reads_a_download_whole(live_server, play, tmp_path, monkeypatch):
    match, file = play(), tmp_path / "games.jsonl.gz"
    read, read_whole = httpx.Response.read, []
    monkeypatch.setattr(
        httpx.Response, "read", lambda self: read_whole.append(self.url.path) or read(self)
    )
    environment = {"ARENA_URL": live_server.url, "NO_PROXY": "*", "XDG_CONFIG_HOME": str(tmp_path)}
    words = ["records", str(match.pk), "--output", str(file), "--json"]
    assert json.loads(CliRunner().invoke(app, words, env=environment).stdout)["games"] == 8
    assert gzip.decompress(file.read_bytes()) == encode_records(match.records.read())
    assert read_whole == [f"/api/v1/matches/{match.pk}"]
