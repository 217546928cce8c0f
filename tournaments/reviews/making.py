"""Making a review on a worker."""

import time
from collections.abc import Callable

from arena_game import RulesError
from engine.records import GameRecord, check_record
from engine.referee.seating import contenders_in
from engine.review import GameReview, NoReviewError, review_game
from tournaments.games.known import rules_of
from tournaments.jobs import shares
from tournaments.jobs.leases import Lease
from tournaments.reviews.availability import reviewer_of
from tournaments.reviews.models import Review

OTHER_ON_WORKER = "A worker does not have the server’s evaluator. The staff must install the same."


def make_review(lease: Lease[Review]) -> None:
    review, began = lease.job, time.monotonic()
    with shares.charging(None if review.payer.is_house else review.payer_id):
        try:
            review.write(_review(review, lease.check))
        except NoReviewError as error:  # no further attempt would help
            review.problem = str(error)
    review.seconds = time.monotonic() - began
    with lease.finishing():
        review.save(update_fields=["packed", "extract", "problem", "seconds"])


def _review(review: Review, check: Callable[[], None]) -> GameReview:
    game = rules_of(review.game, review.game_edition, review.players)
    if reviewer_of(review.game) != review.reviewer:
        raise NoReviewError(OTHER_ON_WORKER)
    try:
        record, seat = _game_of(review)
        check_record(record)
    except RulesError:  # a change too rare to show in the sample games
        raise NoReviewError(f"The rules of {game.title} have changed.") from None
    return review_game(record, [seat], check)


def _game_of(review: Review) -> tuple[GameRecord, int]:
    """The record, and the seat whose moves are to be judged."""
    if review.table:
        return review.table.record(), review.table.seat
    record = review.records and review.records.read().game(review.deal, review.leg)
    if not (record and review.seat):
        raise NoReviewError("The match has no record of this game.")
    return record, contenders_in(record).index(review.seat.number)
