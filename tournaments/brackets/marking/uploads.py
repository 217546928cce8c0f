"""Which uploads are marked after the start: those within more time, and late ones."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

from django.utils import timezone

from engine import proof
from tournaments.brackets.entry.lineup import admissions_by_owner
from tournaments.brackets.marking import people
from tournaments.brackets.marking.scheme import Scheme
from tournaments.brackets.models import (
    Absence,
    Advance,
    Attempt,
    AttemptState,
    Participant,
    Status,
    Tournament,
)
from tournaments.jobs.models import JobStatus
from tournaments.ladders.disqualified import is_disqualified
from tournaments.matches.models import Match
from tournaments.spaces.current import everywhere, within
from tournaments.submissions.models import Submission, Version


@dataclass
class _Changes:
    new: list[Attempt] = field(default_factory=list)
    replaced: list[Attempt] = field(default_factory=list)
    participants: list[Participant] = field(default_factory=list)  # behind the new attempts
    may_come: bool = False  # whether an upload can yet count


def begin(tournament: Tournament) -> None:
    """Make an attempt for each entrant, in the transaction that freezes them."""
    for owner_id, admission in admissions_by_owner(tournament).items():  # teams may yet change
        if admission.extension:
            values = {"extension": admission.extension}
            tournament.admissions.update_or_create(player_id=owner_id, defaults=values)
    scheme = Scheme(tournament)
    frozen = tournament.entrants.exclude(seed=None).select_related("version__bot")
    Attempt.objects.bulk_create(
        new_attempt(scheme, entrant.version, entrant.uploaded_at)
        for entrant in frozen.order_by("seed")
        if entrant.version and entrant.uploaded_at
    )
    take_in_uploads(tournament)


@everywhere()
def take_in_all_uploads() -> None:
    for tournament in Tournament.objects.taking_uploads().filter(
        awaits_uploads=True, space__archived_at=None
    ):
        with within(tournament.space_id):
            changes = _changes(tournament)  # first with no lock, as mostly there are none
            due = tournament.attempts.filter(state=AttemptState.WAITING, due_at__lte=timezone.now())
            is_due = tournament.status == Status.FINISHED and due.exists()
            if changes.new or changes.replaced or not changes.may_come or is_due:
                with tournament.changing():
                    take_in_uploads(tournament)


def take_in_uploads(tournament: Tournament) -> None:
    """Make an attempt for each upload that now counts. Call it inside `tournament.changing()`."""
    changes = _changes(tournament)
    drop(changes.replaced)
    people.store(changes.participants)
    Attempt.objects.bulk_create(changes.new)
    tournament.awaits_uploads = changes.may_come
    if changes.new and tournament.status == Status.FINISHED:
        tournament.status = Status.RUNNING
    Advance.objects.request(tournament.pk)


def drop(attempts: list[Attempt]) -> None:
    Attempt.objects.filter(pk__in=[each.pk for each in attempts]).update(state=AttemptState.DROPPED)
    Match.with_held.filter(batch__attempt__in=attempts).cancel()


def new_attempt(scheme: Scheme, version: Version, uploaded_at: datetime) -> Attempt:
    """An unsaved attempt. One that was uploaded when the deals were known gets other deals."""
    tournament, owner_id = scheme.tournament, version.bot.owner_id
    shown_at = tournament.deals_shown_at
    attempt = Attempt(
        tournament=tournament,
        owner_id=owner_id,
        version=version,
        uploaded_at=uploaded_at,
        salt=proof.new_seed() if shown_at and shown_at < uploaded_at else "",
    )
    attempt.days_late, attempt.due_at = scheme.days_late(attempt), scheme.due_at(attempt)
    return attempt


def _changes(tournament: Tournament) -> _Changes:
    scheme = Scheme(tournament)
    last, deadline = scheme.last_cutoff, scheme.deadline()
    assert last is not None  # the start has closed entry
    assert deadline is not None
    # First, so that an upload in the last moment is among those that are read next.
    changes = _Changes(may_come=timezone.now() <= last)
    rows = [row for row in people.participants_of(tournament) if row.absence != Absence.NOT_ENTERED]
    owner_ids = {row.owner_id for row in rows if row.player.is_active}
    attempts = defaultdict(list)
    for attempt in tournament.attempts.standing():
        attempts[attempt.owner_id].append(attempt)

    for owner_id, uploads in _uploads(tournament, owner_ids, last).items():
        own = attempts[owner_id]
        in_time = [attempt for attempt in own if attempt.uploaded_at <= deadline]
        counted = list(_counted(uploads, scheme.cutoffs(owner_id), own, in_time, changes))
        wanted = {upload.created_at for upload in counted} | {one.uploaded_at for one in in_time}
        changes.replaced += [attempt for attempt in own if attempt.uploaded_at not in wanted]
        taken = {attempt.uploaded_at for attempt in own}
        for upload in counted:
            if upload.created_at not in taken:
                changes.new.append(new_attempt(scheme, upload.version, upload.created_at))
    with_new = {attempt.owner_id for attempt in changes.new}
    changes.participants = [row for row in rows if row.owner_id in with_new]
    return changes


def _counted(
    uploads: list[Submission],
    cutoffs: list[datetime],
    attempts: list[Attempt],
    frozen: list[Attempt],
    changes: _Changes,
) -> Iterator[Submission]:
    """The last working upload before each cutoff, unless its version counts sooner."""
    taken = {attempt.uploaded_at for attempt in attempts}
    latest = {}
    for upload in uploads:
        if (period := bisect_left(cutoffs, upload.created_at)) == len(cutoffs):
            break
        if upload.version.has_passed or upload.created_at in taken:
            latest[period] = upload
        elif upload.is_under_way or upload.status == JobStatus.PARKED:
            changes.may_come = True
    versions = {attempt.version_id for attempt in frozen}
    for upload in latest.values():
        if upload.version_id not in versions:
            versions.add(upload.version_id)
            yield upload


def _uploads(
    tournament: Tournament, owner_ids: set[int], last: datetime
) -> dict[int, list[Submission]]:
    """Each owner's uploads that could count, oldest first. One in time is never replaced."""
    versions = Version.objects.filter(bot__game=tournament.game, bot__owner__in=owner_ids)
    barred = versions.filter(is_disqualified()).exclude(
        pk__in=tournament.attempts.values("version")
    )
    deadline = tournament.entry_ends or last
    frozen = tournament.attempts.standing().filter(uploaded_at__lte=deadline)
    uploads = (
        Submission.objects.filter(version__in=versions)
        .exclude(version__in=barred)
        .filter(created_at__lte=last)
        .exclude(created_at__lte=deadline, version__bot__owner__in=frozen.values("owner"))
        .select_related("version__bot__owner")
        .defer("version__log", "version__reason")
    )
    left = dict(tournament.admissions.exclude(left_at=None).values_list("player", "left_at"))
    by_owner = defaultdict(list)
    for upload in uploads.order_by("created_at", "pk"):
        bot, at = upload.version.bot, upload.created_at
        was_taken_out = at < (left.get(bot.owner_id) or at) or (bot.retired and at <= deadline)
        if not was_taken_out:
            by_owner[bot.owner_id].append(upload)
    return by_owner
