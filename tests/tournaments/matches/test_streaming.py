"""A long match is never all in memory."""

import tracemalloc
from contextlib import contextmanager

import pytest

from engine.records import GameRecord
from tests.support.cast import GAME, active_version, finish, ladder_match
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


@pytest.mark.parametrize("address", ["/matches/{}/records.jsonl", "/api/v1/matches/{}/records"])
def test_a_download_goes_out_a_few_games_at_a_time(ladder, owner, rival, client, address):
    match = finish(ladder_match(ladder, active_version(owner), active_version(rival)), 30)
    records = Records(match=match)
    records.write(long_games())
    records.save()
    client.get(address.format(match.pk))  # so that what a first request loads is not counted
    with within_a_third_of_the_text():
        assert sum(chunk.count(b"\n") for chunk in client.get(address.format(match.pk))) == GAMES


def test_a_worker_keeps_no_game_once_it_is_packed(play, monkeypatch):
    results, play_match = [], playing.play_match
    monkeypatch.setattr(
        playing, "play_match", lambda *a, **k: results.append(play_match(*a, **k)) or results[-1]
    )
    match = play()
    assert [result.records for result in results] == [[]]
    assert len(list(match.records.read())) == 8
