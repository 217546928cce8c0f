"""Asking for a review, and calling it off. Refusals are ValidationErrors."""

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import Q
from django.db.models.functions import Now

from tournaments.jobs.models import UNDER_WAY, JobStatus
from tournaments.jobs.queues import Queue
from tournaments.reviews.availability import reviewer_of, why_not_offered
from tournaments.reviews.models import Review
from tournaments.reviews.subjects import MOST_SAMPLE_GAMES, SAMPLE_GAMES, Subject
from tournaments.reviews.turns import release_reviews
from tournaments.submissions.uploads import lock_bots_of

# Games of one owner in a space
MOST_WAITING = MOST_SAMPLE_GAMES + SAMPLE_GAMES
MOST_KEPT = 2000


def ask(subject: Subject) -> None:
    """Have the games reviewed that are neither done nor waiting."""
    if reason := why_not_offered(subject):
        raise ValidationError(reason)
    try:
        with transaction.atomic():
            payers = sorted(subject.payers())
            for payer in payers:
                lock_bots_of(payer)
            _store(subject.wanted(), reviewer_of(subject.game))
            for payer in payers:
                _keep_within_limits(payer)
    except IntegrityError:
        raise ValidationError("A game has just been cleared away. Please try again.") from None
    transaction.on_commit(release_reviews, robust=True)


def call_off(subject: Subject) -> None:
    """Drop the games that are not yet reviewed."""
    subject.stored().under_way().delete()


def _store(wanted: list[Review], reviewer: str) -> None:
    alike = Q(seat__in={row.seat_id for row in wanted}) | Q(table=wanted[0].table_id or 0)
    stored = {row.key: row for row in Review.objects.filter(alike).defer("packed", "extract")}
    old = [stored[row.key] for row in wanted if row.key in stored]
    new = [row for row in wanted if row.key not in stored]
    for row in new:
        row.queue, row.reviewer = Queue.REVIEWS, reviewer
    Review.objects.bulk_create(new)
    if version_id := wanted[0].sample_of_id:
        outside = [row.pk for row in old if not row.sample_of_id]
        Review.objects.filter(pk__in=outside).update(sample_of=version_id)
    Review.objects.filter(pk__in=[row.pk for row in old if row.why_failed(reviewer)]).update(
        status=JobStatus.WAITING,
        reviewer=reviewer,
        created_at=Now(),
        **dict.fromkeys(["lease", "released_at", "finished_at"]),
        attempts=0,
        error="",
        problem="",
        packed=b"",
        extract=b"",
    )


def _keep_within_limits(payer: int) -> None:
    own = Review.objects.filter(payer=payer)
    if own.under_way().count() > MOST_WAITING:
        raise ValidationError(
            f"At most {MOST_WAITING} of your games can wait for a review, and this would make "
            "more. Try again when the others are done, or stop them.",
            code="rate",
        )
    oldest = own.order_by("-created_at", "-pk").values_list("pk", flat=True)[MOST_KEPT:]
    own.filter(pk__in=list(oldest)).exclude(status__in=UNDER_WAY).delete()
