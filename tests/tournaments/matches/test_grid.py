from engine.records import FaultMark
from tournaments.matches import grid
from tournaments.matches.models import Seat
from tournaments.matches.packing import GameSummary


def deals(*by_deal):
    """Each game is its ranks by seat, its margin and its faults."""
    sides = [grid.Side(letter, Seat(number=number)) for number, letter in enumerate("ABC")]
    outcomes = [
        GameSummary(deal, leg, *game)
        for deal, legs in enumerate(by_deal)
        for leg, game in enumerate(legs)
    ]
    return grid.deals_of(reversed(outcomes), sides[: len(by_deal[0])])


def winners(deal):
    return "".join(cell.winner.letter if cell.winner else "=" for cell in deal.cells)


def test_a_deal_that_the_same_seat_always_wins_tells_no_bots_apart():
    luck, skill, tie = deals(
        [([1, 2], 9, []), ([1, 2], 9, [])],
        [([2, 1], 3, []), ([1, 2], 1, [])],
        [([1, 1], 0, []), ([2, 1], 5, [])],
    )
    assert [winners(deal) for deal in (luck, skill, tie)] == ["AB", "BB", "=A"]
    assert [deal.differed for deal in (luck, skill, tie)] == [False, True, True]
    assert [deal.leader and deal.leader.letter for deal in (luck, skill, tie)] == [None, "B", "A"]
    assert [cell.outcome.margin for cell in grid.closest([luck, skill, tie], 3)] == [0, 1, 3]


def test_a_fault_costs_the_game_and_is_laid_at_the_bot_in_that_seat():
    plain = ([1, 2, 3], 4, [])
    (deal,) = deals([plain, ([1, 2, 3], 0, [FaultMark(0, "crash", 7)]), plain])
    assert winners(deal) == "ACC"
    (cell,) = grid.faulted([deal])
    assert [(side.letter, fault.at) for side, fault in cell.faults] == [("B", 7)]
    assert cell not in grid.closest([deal], 3)


def test_a_deal_with_a_fault_is_never_put_down_to_luck():
    (deal,) = deals([([1, 2], 9, []), ([2, 1], 9, [FaultMark(1, "crash", 0)])])
    assert (winners(deal), deal.differed) == ("AB", True)
