"""Who sits where, and who follows whom."""

import hashlib
from collections import Counter
from itertools import permutations

import pytest
from msgspec.structs import replace

from arena_game import GAMES
from engine.records import RecordError, check_record, encode_records
from engine.referee.seating import ORDERS, contenders_for

from .cast import bot, play

SIZES = sorted({size for game in GAMES.values() for size in game.table_sizes})
UNEVEN = {4: [3], 6: [5, 15]}  # the places in a list of orders at which counts differ by two


def spread(seats, deals, distance):
    """The most deals in which one contender sits this far behind another, less the fewest."""
    orders = [contenders_for(seats, deal, 0) for deal in range(deals)]
    pairs = Counter((order[at - distance], order[at]) for order in orders for at in range(seats))
    counts = [pairs[pair] for pair in permutations(range(seats), 2)]
    return max(counts) - min(counts)


@pytest.mark.parametrize("seats", SIZES)
def test_each_contender_has_each_seat_once_in_every_deal(seats):
    everyone = list(range(seats))
    assert contenders_for(seats, 0, 0) == everyone
    for deal in range(45):
        legs = [contenders_for(seats, deal, leg) for leg in everyone]
        assert all(sorted(line) == everyone for line in [*legs, *zip(*legs, strict=True)])


@pytest.mark.parametrize("seats", SIZES)
def test_each_follows_each_other_about_as_often_after_any_number_of_deals(seats):
    period = len(ORDERS[seats].split())
    for deals in range(1, 45):
        assert spread(seats, deals, 1) <= 1 + (deals % period in UNEVEN.get(seats, []))
    assert {spread(seats, period, distance) for distance in range(1, seats)} == {0}


def test_the_orders_that_downloads_are_verified_against_never_change():
    assert hashlib.sha256(repr(ORDERS).encode()).hexdigest()[:16] == "1924e84c1d6a1040"


def test_a_crashed_bot_has_each_rival_behind_it_equally_often():
    match = play(bot("exit(1)", name="x"), bot(name="a"), bot(name="b"), deals=2)
    behind = Counter(game.bots[(game.bots.index("x") + 1) % 3] for game in match.records)
    assert behind == {"a": 3, "b": 3}
    for game in match.records:
        assert game.bots == ["xab"[contender] for contender in game.contenders]
    with pytest.raises(RecordError, match="each of 3 contenders once"):
        check_record(replace(match.records[0], contenders=[0, 1, 1]))


def test_two_bots_change_seats_between_legs_and_their_records_say_no_more():
    records = play(bot(name="a"), bot(name="b"), deals=2).records
    assert ["".join(game.bots) for game in records] == ["ab", "ab", "ba", "ba"]
    assert b"contenders" not in encode_records(records)
