"""A match's games by deal and leg, as its pages show them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from statistics import fmean
from string import ascii_uppercase

from engine.luck.stored import MatchLuck
from engine.records import FaultMark
from engine.referee.seating import contenders_in
from engine.scoring import Finish, finishes, game_scores, rank_faults_last
from tournaments.matches.models import Match, Seat
from tournaments.matches.packing import GameSummary

LEAST_LUCK_TOLD = 0.005  # of a game; less would be shown as 0%


@dataclass(frozen=True)
class Side:
    """A bot of the match, and the letter that stands for it."""

    letter: str
    seat: Seat

    def __str__(self) -> str:
        return str(self.seat.version.bot)


def sides_of(match: Match) -> list[Side]:
    """The match's bots, best first, which is also the order of their letters."""
    return list(map(Side, ascii_uppercase, match.seats_by_score))


@dataclass(frozen=True)
class Cell:
    """One game."""

    outcome: GameSummary
    sides: Sequence[Side]
    match_luck: MatchLuck | None = None

    @cached_property
    def ranks(self) -> list[int]:
        """The ranks by seat, with faulted seats last."""
        return rank_faults_last(self.outcome.ranks, [fault.seat for fault in self.outcome.faults])

    @cached_property
    def finishes(self) -> list[Finish]:
        """What counts of the game, by seat."""
        game = self.outcome
        return finishes(game.ranks, game.scores, [fault.seat for fault in game.faults], game.bounds)

    def points_of(self, side: Side) -> float:
        """A bot's points as they were played, in a game scored by points."""
        assert self.outcome.scores
        return self.outcome.scores[self.seat_of(side)]

    @cached_property
    def _luck(self) -> list[float]:
        assert self.match_luck
        return self.match_luck.in_game(self.outcome.deal, self.outcome.leg)

    def luck_of(self, side: Side) -> float:
        """What luck added to a bot's score in this game, in a match whose luck was measured."""
        return self._luck[side.seat.number]

    @property
    def luckiest(self) -> tuple[Side, float] | None:
        """The bot that luck helped most, and by how much. None if no luck was taken out."""
        if self.match_luck is None:
            return None
        side = max(self.sides, key=self.luck_of)
        return (side, self.luck_of(side)) if self.luck_of(side) >= LEAST_LUCK_TOLD else None

    def seat_of(self, side: Side) -> int:
        return contenders_in(self.outcome).index(side.seat.number)

    @property
    def seated(self) -> list[Side]:
        return sorted(self.sides, key=self.seat_of)

    def rank_of(self, side: Side) -> int:
        return self.ranks[self.seat_of(side)]

    @property
    def winner(self) -> Side | None:
        first, *others = (side for side in self.sides if self.rank_of(side) == 1)
        return None if others else first

    @property
    def faults(self) -> list[tuple[Side, FaultMark]]:
        return [(self.seated[fault.seat], fault) for fault in self.outcome.faults]


@dataclass(frozen=True)
class Deal:
    number: int
    cells: list[Cell]  # by leg

    @property
    def differed(self) -> bool:
        """Whether the legs ended differently. If not, the deal alone decided, whoever sat where."""
        first = self.cells[0].finishes
        return self.has_faults or any(cell.finishes != first for cell in self.cells)

    @property
    def has_faults(self) -> bool:
        return any(cell.outcome.faults for cell in self.cells)

    @property
    def leader(self) -> Side | None:
        """The one bot with the best score over all the legs."""
        sides = self.cells[0].sides
        scores = [(cell, game_scores(cell.finishes)) for cell in self.cells]
        totals = [
            round(sum(by_seat[cell.seat_of(side)] for cell, by_seat in scores), 6) for side in sides
        ]
        return sides[totals.index(max(totals))] if totals.count(max(totals)) == 1 else None


def deals_of(
    outcomes: Iterable[GameSummary], sides: Sequence[Side], luck: MatchLuck | None = None
) -> list[Deal]:
    ordered = sorted(outcomes, key=lambda outcome: (outcome.deal, outcome.leg))
    return [
        Deal(number, [Cell(outcome, sides, luck) for outcome in legs])
        for number, legs in groupby(ordered, lambda outcome: outcome.deal)
    ]


def mean_points(deals: Iterable[Deal], side: Side) -> float:
    """A bot's points in an average game, in a game scored by points."""
    return fmean(cell.points_of(side) for deal in deals for cell in deal.cells)


def closest(deals: Iterable[Deal], count: int) -> list[Cell]:
    """The games with the least margins. One with a fault was not decided by its margin."""
    cells = (cell for deal in deals for cell in deal.cells if not cell.outcome.faults)
    measured = (cell for cell in cells if cell.outcome.margin is not None)
    return sorted(measured, key=lambda cell: cell.outcome.margin or 0)[:count]


def luckiest(deals: Iterable[Deal], count: int) -> list[Cell]:
    """The games in which luck helped one bot most."""
    found = [(lucky[1], cell) for deal in deals for cell in deal.cells if (lucky := cell.luckiest)]
    return [cell for _, cell in sorted(found, key=lambda each: -each[0])[:count]]


def faulted(deals: Iterable[Deal]) -> list[Cell]:
    return [cell for deal in deals for cell in deal.cells if cell.outcome.faults]
