"""A download is written and verified a few games at a time, however long its matches are."""

import gzip

from engine.proof import games, verify_tournament
from tests.tournaments.brackets.playing import download, run


def test_a_match_is_sent_in_parts(started, client, monkeypatch):
    monkeypatch.setattr("engine.records.CHUNK_BYTES", 1)
    run(started(2, deals=3))
    parts = client.get("/tournaments/cup/tournament.jsonl.gz").streaming_content
    assert {gzip.decompress(part).count(b"\n") for part in parts} == {1}


def test_each_game_is_verified_before_the_next_is_read(started, client, monkeypatch):
    lines = download(client, run(started(2, deals=3)))
    unread, add, left_at_each_game = iter(lines), games.MatchCheck.add, []

    def noting_add(check, record):
        left_at_each_game.append(unread.__length_hint__())
        add(check, record)

    monkeypatch.setattr(games.MatchCheck, "add", noting_add)
    assert verify_tournament(unread).bad == []
    assert left_at_each_game == [6, 5, 4, 3, 2, 1]
