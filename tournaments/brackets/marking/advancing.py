"""Playing each attempt until its band is sure. No attempt waits for another owner's."""

from collections import defaultdict

from django.db.models import Exists, Max, OuterRef
from django.utils import timezone

from engine import proof
from engine.formats import TournamentTable
from tournaments.brackets.marking import telling
from tournaments.brackets.marking.assessing import MatchMaker, deal_scores, next_deals
from tournaments.brackets.marking.forecast import seconds_to_mark
from tournaments.brackets.marking.scheme import Scheme
from tournaments.brackets.marking.uploads import drop
from tournaments.brackets.models import (
    Advance,
    Attempt,
    AttemptState,
    Batch,
    Entrant,
    Status,
    Tournament,
)
from tournaments.brackets.running.pacing import Pacing
from tournaments.brackets.running.state import house_rivals
from tournaments.jobs.leases import Lease
from tournaments.jobs.models import JobStatus
from tournaments.jobs.queues import Queue
from tournaments.matches.models import Match

Next = tuple[Attempt, Batch, int]  # an unsaved batch, and its number of deals


def advance(lease: Lease[Advance]) -> None:
    tournament = lease.job.tournament
    _collect_scores(tournament)
    with lease.finishing():
        with tournament.changing():
            if tournament.status in (Status.RUNNING, Status.FINISHED):
                _move_on(Scheme(tournament))
        Advance.objects.filter(pk=lease.job.pk).delete()


def table_of(tournament: Tournament, attempt: Attempt, batch: Batch) -> TournamentTable:
    return proof.marking_table(tournament.table_size, batch.rival, batch.first_deal, attempt.salt)


def _collect_scores(tournament: Tournament) -> None:
    """Copy each deal's score from the finished matches. Any worker finds the same, so no lock."""
    ended = Batch.objects.filter(
        attempt__tournament=tournament, scores__isnull=True, match__status=JobStatus.DONE
    )
    for batch in ended.select_related("attempt"):
        table = table_of(tournament, batch.attempt, batch)
        batch.scores = deal_scores(batch.match, tournament.secret_seed, table)
        batch.save(update_fields=["scores"])


def _move_on(scheme: Scheme) -> None:
    tournament = scheme.tournament
    unplayed = Batch.objects.filter(attempt__tournament=tournament, scores__isnull=True)
    unplayed.filter(match__status=JobStatus.CANCELLED).delete()
    unfinished = tournament.attempts.unfinished()
    drop([each for each in unfinished.select_related("owner") if each.owner.is_deleted])

    playing, coming = tournament.attempts.filter(state=AttemptState.PLAYING), []
    for attempt in playing.exclude(Exists(unplayed.filter(attempt=OuterRef("pk")))):
        coming += _next_batches(scheme, attempt)
    for attempt in _begin_those_due(scheme):
        coming += _next_batches(scheme, attempt)
    if coming:
        _schedule(scheme, coming)

    if tournament.status == Status.RUNNING and not playing.exists():
        tournament.status = Status.FINISHED
        tournament.log.create(text="Marked all uploads that were due.")
    elif tournament.status == Status.FINISHED and coming:
        tournament.status = Status.RUNNING
    telling.show_deals_if_safe(tournament)


def _begin_those_due(scheme: Scheme) -> list[Attempt]:
    """Begin each owner's oldest waiting attempt, unless one of theirs is playing.

    After the release it waits for its cutoff, or a pupil could upload until luck gave them a band.
    """
    tournament, begun = scheme.tournament, []
    attempts = tournament.attempts.standing()
    with_waiting = attempts.filter(state=AttemptState.WAITING).values("owner")
    by_owner = defaultdict(list)
    for attempt in attempts.filter(owner__in=with_waiting):
        by_owner[attempt.owner_id].append(attempt)
    for own in by_owner.values():
        for attempt in [each for each in own if each.state == AttemptState.WAITING]:
            is_busy = any(each.state == AttemptState.PLAYING for each in own)
            if is_busy or (tournament.released_at and timezone.now() < attempt.due_at):
                break
            if _is_needless(scheme, attempt, own):
                attempt.state = AttemptState.NEEDLESS
            else:
                attempt.state = AttemptState.PLAYING
                begun.append(attempt)
            attempt.save(update_fields=["state"])
    return begun


def _is_needless(scheme: Scheme, attempt: Attempt, own: list[Attempt]) -> bool:
    """Whether a late upload could not raise the mark, even if it reached the top band."""
    best = scheme.best(each for each in own if each.uploaded_at < attempt.uploaded_at)
    is_again = any(each.is_marked and each.uploaded_at == attempt.uploaded_at for each in own)
    if best is None or is_again or not attempt.days_late:
        return False
    return scheme.worth(attempt, scheme.bands[-1]) <= scheme.worth(best, scheme.band_of(best))


def _next_batches(scheme: Scheme, attempt: Attempt) -> list[Next]:
    """What the attempt must play next. With nothing left, it is marked."""
    coming = next_deals(attempt, scheme.thresholds, attempt.batches.all())
    if not coming:
        _finish(scheme, attempt)
    return [
        (attempt, Batch(attempt=attempt, rival=rival, first_deal=first_deal), deals)
        for rival, first_deal, deals in coming
    ]


def _finish(scheme: Scheme, attempt: Attempt) -> None:
    own = scheme.tournament.attempts.standing().filter(owner=attempt.owner_id)
    earlier = own.filter(uploaded_at=attempt.uploaded_at, version=attempt.version_id)
    drop(list(earlier.exclude(pk=attempt.pk)))  # it was marked again
    attempt.state = AttemptState.MARKED
    attempt.save()
    update_entrant(scheme, attempt.owner_id)
    telling.tell_owner_of_change(scheme.tournament, attempt.owner_id)


def update_entrant(scheme: Scheme, owner_id: int) -> None:
    """Make the version that gives the mark its owner's entrant, as in the zip of sources."""
    tournament = scheme.tournament
    if not (counted := scheme.best(tournament.attempts.filter(owner=owner_id))):
        return
    bot = counted.version.bot
    own = tournament.entrants.filter(bot__owner=bot.owner_id)
    entrant = own.filter(bot=bot).first() or own.exclude(seed=None).first() or Entrant()
    entrant.tournament, entrant.bot = tournament, bot
    entrant.version, entrant.uploaded_at = counted.version, counted.uploaded_at
    if entrant.seed is None:
        entrant.seed = tournament.entrants.aggregate(last=Max("seed", default=0))["last"] + 1
    entrant.save()


def _schedule(scheme: Scheme, coming: list[Next]) -> None:
    tournament = scheme.tournament
    if broken := [rival for rival in house_rivals(tournament) if not rival.has_passed]:
        # It would forfeit, and every bot would beat it.
        tournament.status = Status.PAUSED
        tournament.log.create(text=f"Paused, as the rival {broken[0]} can no longer play.")
        return
    unfinished = list(tournament.attempts.unfinished().values_list("version", flat=True))
    pacing = Pacing(tournament, unfinished, tournament.house_versions)
    fields = tournament.terms() | {"queue": Queue.TOURNAMENTS, "tournament": tournament}
    maker = MatchMaker(tournament.secret_seed, tournament.house_versions, pacing, fields)
    tables = []
    for attempt, batch, deals in coming:
        table = table_of(tournament, attempt, batch)
        batch.match, seated = maker.make(attempt.version_id, table, deals)
        tables.append((batch.match, seated))
    Match.objects.schedule_all(tables)
    Batch.objects.bulk_create(batch for _, batch, _ in coming)
    # An attempt that has begun is taken to be half done.
    tournament.later_seconds = seconds_to_mark(tournament, pacing, unfinished).likely / 2
