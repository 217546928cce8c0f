"""Which tables a comparison of two bots plays, and what their results tell its sequential test.

With no rivals, NEW plays at a table that copies of OLD fill. With rivals, NEW and OLD each play the
same deals against the same rivals, and the test gets the difference. See docs/comparing.md.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import TYPE_CHECKING

from engine.referee import FaultReport
from engine.referee.parallel import BATCH_DEALS, Batch, Played
from engine.scoring import game_scores, halves
from engine.sprt import SequentialTest

if TYPE_CHECKING:
    from engine.luck.meter import LuckMeter

NEW, OLD, FIRST_RIVAL = range(3)
# Short batches show less luck and start the bots more often, but many long ones make a long round.
MANY_RIVALS, SHORT_BATCH_DEALS = 8, 10
EVEN_GAMES = 2  # are added to each rival's, so that a clean sweep still gives a finite scale

LineUp = tuple[int, ...]  # indexes into the bots, with the one that is judged first


@dataclass
class Side:
    """A bot's part in a comparison."""

    name: str
    faults: list[FaultReport] = field(default_factory=list)
    forfeits: int = 0
    won: float = 0  # NEW's or OLD's scores, summed over the deals
    luck: float = 0  # and how much of that was luck
    met: Counter[int] = field(default_factory=Counter)  # its games, by the other bot
    taken: dict[int, float] = field(default_factory=lambda: defaultdict(float))  # its halves there

    def score_against(self, rival: int) -> float | None:
        return self.taken[rival] / (2 * self.met[rival]) if self.met[rival] else None


class Comparison:
    """`whole` has the terms and the most deals. Its contenders are NEW, OLD and any rivals."""

    def __init__(
        self, whole: Batch, seats: int, test: SequentialTest, meter: LuckMeter | None
    ) -> None:
        self.whole = whole
        self.seats = seats
        self.test = test
        self.sides = [Side(each.name) for each in whole.contenders]
        self.rivals = range(FIRST_RIVAL, len(self.sides))
        self.games = 0
        self.evaluator = meter.name if meter else None
        self.evaluator_error = ""
        self._stretch = test.stretch or 1  # the game's own
        if self.rivals or seats > 2:
            test.stretch = self._stretch  # so that any score is an outcome
        self._groups = self._line_ups()
        self._adjusters = {
            line_up: adjuster
            for group in self._groups
            for line_up in group
            if meter and (adjuster := meter.adjuster())
        }
        self._line_up_of: dict[Batch, LineUp] = {}
        self._round: list[tuple[LineUp, Played]] = []
        self.batch_deals = SHORT_BATCH_DEALS if len(self.rivals) > MANY_RIVALS else BATCH_DEALS

    def batches(self) -> Iterator[Batch]:
        """Every batch, in the order in which `add` must get them."""
        deals, size = self.whole.deals, self.batch_deals
        for number, first in enumerate(range(0, len(deals), size)):
            for line_up in self._groups[number % len(self._groups)]:
                batch = replace(
                    self.whole,
                    contenders=[self.whole.contenders[index] for index in line_up],
                    deals=deals[first : first + size],
                    measures_luck=bool(self._adjusters),
                )
                self._line_up_of[batch] = line_up
                yield batch

    def judged_in(self, batch: Batch) -> int:
        """NEW or OLD, for a batch that has not been added yet."""
        return self._line_up_of[batch][0]

    def add(self, batch: Batch, played: Played) -> None:
        """Take the next result. The test looks only once every rival has had its turn."""
        line_up = self._line_up_of.pop(batch)
        self._round.append((line_up, played))
        ends_its_deals = line_up[0] == OLD or not self.rivals
        is_last = ends_its_deals and batch.deals.stop == self.whole.deals.stop
        if is_last or len(self._round) == sum(map(len, self._groups)):
            self._judge_round()

    @property
    def evenness(self) -> float:
        """How much a lead in Elo moves the score against these rivals: 1 if they are even."""
        new, old = self.sides[:FIRST_RIVAL]
        scores = [
            ((new.taken[rival] + old.taken[rival]) / 2 + EVEN_GAMES / 2)
            / (new.met[rival] + old.met[rival] + EVEN_GAMES)
            for rival in self.rivals
        ]
        return fmean([4 * score * (1 - score) for score in scores] or [1])

    def _line_ups(self) -> list[list[LineUp]]:
        """The tables, in groups that play the same deals. Each rival has as many seats."""
        if not self.rivals:
            return [[(NEW, *[OLD] * (self.seats - 1))]]
        circle = [*self.rivals] * self.seats
        others = (circle[first : first + self.seats - 1] for first in range(len(self.rivals)))
        return [[(NEW, *rivals), (OLD, *rivals)] for rivals in others]

    def _judge_round(self) -> None:
        results, self._round = self._round, []
        for _, played in results:
            if self._adjusters and played.controls is None:
                self._adjusters, self.evaluator_error = {}, played.evaluator_error
        scores: list[list[float]] = [[], []]  # NEW's and OLD's, by deal
        luck: list[list[float]] = [[], []]
        for line_up, played in results:
            self._count(line_up, played)
            own_scores, own_luck = _scores(played), self._luck(line_up, played)
            self.sides[line_up[0]].won += sum(own_scores)
            self.sides[line_up[0]].luck += sum(own_luck)
            scores[line_up[0]] += own_scores
            luck[line_up[0]] += own_luck
        if self.rivals:
            scores[NEW] = [(1 + new - old) / 2 for new, old in zip(*scores, strict=True)]
            luck[NEW] = [(new - old) / 2 for new, old in zip(*luck, strict=True)]
            self.test.stretch = self._stretch * 2 / self.evenness
        self.test.add(scores[NEW], luck[NEW] if self._adjusters else None)

    def _count(self, line_up: LineUp, played: Played) -> None:
        self.games += played.match.games
        judged = self.sides[line_up[0]]
        legs = [leg for deal in played.match.finishes for leg in deal]
        for place, (index, result) in enumerate(zip(line_up, played.match.bots, strict=True)):
            self.sides[index].faults += result.faults
            self.sides[index].forfeits += result.forfeits
            if place:
                judged.met[index] += len(legs)
                judged.taken[index] += sum(halves(leg[0], leg[place]) for leg in legs)

    def _luck(self, line_up: LineUp, played: Played) -> Sequence[float]:
        """The luck in the judged bot's score in each deal. Empty if luck stays in."""
        if not self._adjusters or played.controls is None:
            return []
        by_pair = self._adjusters[line_up].add(played.match.finishes, played.controls)
        luck: list[float] = (by_pair[..., : self.seats - 1].mean(axis=(1, 2)) / 2).tolist()
        return luck


def _scores(played: Played) -> list[float]:
    return [fmean(game_scores(leg)[0] for leg in deal) for deal in played.match.finishes]
