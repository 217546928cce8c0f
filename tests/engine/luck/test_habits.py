"""Each bot's habits are carried from a match's earlier deals to its later ones."""

from msgspec.structs import replace

from arena_game import GAMES
from engine.luck.habits import habits_by_seat
from engine.luck.meter import DEALS_TOGETHER
from engine.records import FaultKind, FaultMark, GameRecord
from engine.referee.seating import contenders_for

GAME = GAMES["hungry-monkey"]


class Witness:
    """A bot's habits are a list of where it was seen: deal, leg and contender."""

    def choices(self, record):
        return [(record.deal, record.leg, contender) for contender in record.contenders]

    def habits(self, choices, players):
        return choices


def match(deals, seats=3):
    state = GAME.deal(seats, bytes(32))
    while not state.over:
        state.apply(state.legal_actions()[0])
    return [
        GameRecord.of(GAME, state, deal=deal, leg=leg, contenders=contenders_for(seats, deal, leg))
        for leg in range(seats)
        for deal in deals
    ]


def test_a_seat_gets_its_own_bots_choices_in_earlier_deals_only():
    records = match(range(2 * DEALS_TOGETHER))
    for record, by_seat in zip(records, habits_by_seat(Witness(), records), strict=True):
        for contender, seen in zip(record.contenders, by_seat, strict=True):
            assert all(deal < record.deal and who == contender for deal, _, who in seen)
            assert len(seen) >= 3 * (record.deal % DEALS_TOGETHER) / 2


def test_a_block_alone_in_any_order_gives_what_the_whole_match_does():
    whole = match(range(2 * DEALS_TOGETHER + 7))
    expected = zip(whole, habits_by_seat(Witness(), whole), strict=True)
    part, habits = zip(*(each for each in expected if each[0].deal >= DEALS_TOGETHER), strict=True)
    assert habits_by_seat(Witness(), part[::-1]) == list(habits[::-1])


def test_nothing_is_learnt_of_a_bot_from_a_game_in_which_it_faulted():
    first, *others = match(range(2), seats=2)
    faulted = replace(first, faults=[FaultMark.of_fault(0, FaultKind.CRASH, 3)])
    second_deal = habits_by_seat(Witness(), [faulted, *others])[1]
    assert second_deal == [[(0, 1, 0)], [(0, 0, 1), (0, 1, 1)]]
