"""A subject's review as it stands, for pages and the API."""

from enum import StrEnum
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

from django.urls import reverse
from msgspec.structs import replace

from engine.review import GameReview, Summary, Verdict, summarise
from tournaments.matches.addresses import move_address, move_fragment
from tournaments.reviews.availability import reviewer_of, why_not_offered
from tournaments.reviews.models import Review
from tournaments.reviews.subjects import Subject


class ReviewStatus(StrEnum):
    UNAVAILABLE = "unavailable"
    UNASKED = "unasked"
    WAITING = "waiting"
    FAILED = "failed"  # to ask again may help
    DONE = "done"


class Mistake(NamedTuple):
    review: Review
    verdict: Verdict

    @property
    def page(self) -> str:
        """The address of this move in the replay."""
        review, at = self.review, self.verdict.at
        if review.records_id:
            return move_address(review.records_id, review.deal, review.leg, at)
        return reverse("table", args=[review.table_id]) + move_fragment(at)


class Totals(NamedTuple):
    """A summary, with the costliest of its moves."""

    summary: Summary[Review]
    mistakes: list[Mistake]
    seat: int | None  # if it is of one game

    @classmethod
    def of(cls, rows: list[Review], most: int, kind: str = "") -> "Totals":
        """With a `kind`, it lists only the mistakes of that kind."""
        extracts = {row: row.read_extract() for row in rows}
        games = [(row, each.review, each.review.seats[0]) for row, each in extracts.items()]
        summary = summarise(games)._replace(choices=sum(each.choices for each in extracts.values()))
        seat = games[0][2] if len(games) == 1 else None
        mistakes = (Mistake(*each) for each in summary.moves if kind in ("", each[1].kind))
        return cls(summary, list(islice(mistakes, most)), seat)

    @property
    def kinds_of_fault(self) -> set[str]:
        """The kinds that have no moves to list."""
        of_moves = {verdict.kind for _, verdict in self.summary.moves}
        return {each.kind for each in self.summary.kinds if each.kind not in of_moves}


class Reading:
    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        self.why_not = why_not_offered(subject)
        rows = [] if self.why_not else list(subject.stored().order_by("pk"))
        problems = {row: row.why_failed(reviewer_of(subject.game)) for row in rows}
        self.asked = len(rows)
        self.problem = self.why_not or next(filter(None, problems.values()), "")
        self.failed = sum(map(bool, problems.values()))
        self.waiting = sum(row.is_under_way and not problems[row] for row in rows)
        self.done = [row for row in rows if row.is_done and not problems[row]]

    @property
    def status(self) -> ReviewStatus:
        if self.why_not:
            return ReviewStatus.UNAVAILABLE
        if self.waiting:
            return ReviewStatus.WAITING
        if self.problem:
            return ReviewStatus.FAILED
        return ReviewStatus.DONE if self.done else ReviewStatus.UNASKED

    def totals(self, most: int, kind: str = "") -> Totals:
        """Of all the games that are done."""
        return Totals.of(self.done, most, kind)

    def totals_by_seat(self, most: int) -> list[Totals]:
        return sorted((Totals.of([row], most) for row in self.done), key=attrgetter("seat"))

    def game(self) -> GameReview | None:
        """The review of a single game, with the moves of all the visitor's seats in it."""
        if not (results := [row.read() for row in self.done]):
            return None
        moves = sorted((move for each in results for move in each.moves), key=lambda move: move.at)
        return replace(results[0], seats=sorted(each.seats[0] for each in results), moves=moves)
