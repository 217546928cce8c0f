from base64 import b64decode

import pytest

from engine.records import FaultMark, GameRecord, replay
from tests.engine.replay.games import CHEEKY, HUNGRY, record_of
from tournaments.matches import packing
from tournaments.matches.models import Records


def stored(records):
    row = Records()
    row.write(records)
    return row


def match_of(game, players, deals):
    names = [f"author-{seat}/bot" for seat in range(players)]
    return [
        record_of(game, players, deal, deal=deal, leg=leg, bots=names[leg:] + names[:leg])
        for leg in range(players)
        for deal in range(deals)
    ]


@pytest.mark.parametrize("game", [CHEEKY, HUNGRY])
def test_records_come_back_whole_and_in_order_and_one_by_one(game, monkeypatch):
    monkeypatch.setattr(packing, "GAMES_PER_BLOCK", 4)
    records = match_of(game, 3, 3)
    records.append(record_of(game, 3, deal=3, leg=0, faults=[FaultMark(1, "crash", 5)]))
    packed = stored(records).read()
    assert list(packed) == records
    assert [packed.game(record.deal, record.leg) for record in records] == records
    assert packed.game(3, 1) is None


def test_records_stored_in_the_first_format_still_open():
    first_format = b64decode(
        "AZLEMkJaaDkxQVkmU1mqLIJxAAAGGgAABHgAAAogADEMANPSMg65YCDitb4u5IpwoSFUWQTikcSGQlpoOTFBWS"
        "ZTWelirTcAAEDbgAAQEAZ4EAAKL+/cKiAAdRFP1RkbTU0ZAeoZqDRTaRhBmkaAyXtKtLWQyT6AkdzIKKKarNgo"
        "koPMPPDDIgGAG4GNCmrVpbIt1vf5684JRLRcDJZE6RLjDD4MBNopdrwYjDPRjSi6aNS9fxdyRThQkOlirTc="
    )
    record = GameRecord(1, "cheeky-monkey", 2, ["seal"], ["stop"], [1, 2], [3, 0], deal=0, leg=0)
    packed = Records(packed=first_format).read()
    assert list(packed) == [packed.game(0, 0)] == [record]
    assert packed.outcomes() == stored([record]).read().outcomes()


def test_another_format_is_not_misread():
    with pytest.raises(ValueError, match="format 9"):
        Records(packed=b"\x09" + stored([]).packed[1:]).read()


def test_a_margin_is_what_the_runner_up_lacked():
    records = [record_of(game, 2, deal=0, leg=0) for game in (CHEEKY, HUNGRY)]
    points, cards = (outcome.margin for outcome in stored(records).read().outcomes())
    assert points == max(records[0].scores) - min(records[0].scores)
    end = replay(records[1])
    assert cards == sum(bool(card) for held in end.hands + end.rows for card in held) > 0
