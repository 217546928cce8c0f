"""Whether the arena kept its promises: for each, a list of what breaks it."""

from collections import Counter

from django.db.models import Count, Q

from engine.rating.fit import fit
from engine.rating.tally import PairTally
from tests.drills.season import GAME
from tests.engine.rating.simulation import Rows
from tournaments.brackets.models import StoredTable, Tournament
from tournaments.jobs.models import JobStatus, job_models
from tournaments.ladders.fitting import owners_of
from tournaments.ladders.models import Ladder
from tournaments.matches.models import Match, Seat
from tournaments.submissions.models import Version, VersionStatus

ELO_TOLERANCE = 0.01


def findings(attempts):
    ladder = Ladder.objects.get(slug=GAME)
    return {
        "No match is lost": _lost(),
        "None is counted twice": _doubled(ladder, attempts),
        "No bot is blamed": _blamed(),
        "Ratings equal a recomputation": _misrated(ladder),
    }


def summary():
    done = Match.with_held.done()
    in_tournaments = done.exclude(tournament=None).count()
    return (
        f"{done.count():,} matches were played, {in_tournaments:,} of them in "
        f"{Tournament.objects.count()} tournaments."
    )


def _lost():
    # A ladder cancels the matches that it no longer needs.
    settled = Q(status=JobStatus.DONE) | Q(status=JobStatus.CANCELLED, queue="ladders")
    done = Match.with_held.done()
    wrong = [
        *(model._default_manager.exclude(settled) for model in job_models()),
        done.filter(Q(records=None) | Q(tally=None) | Q(seats__score=None)),
        done.exclude(ladder=None).filter(rated=None),
        done.exclude(tournament=None).filter(table=None),
        StoredTable.objects.filter(to_play=True),
    ]
    return [str(row) for rows in wrong for row in rows]


def _doubled(ladder, attempts):
    finishes = Counter(
        (attempt["job"], attempt["job_id"]) for attempt in attempts if attempt["outcome"] == "done"
    )
    doubled = [job for job, count in finishes.items() if count > 1]
    rated = ladder.matches.filter(status=JobStatus.DONE).annotate(steps=Count("rating_changes"))
    doubled += rated.exclude(steps=ladder.table_size)
    seats = Seat.objects.filter(match__ladder=ladder, match__status=JobStatus.DONE)
    played = Counter(seats.values_list("version", flat=True))
    doubled += [each for each in ladder.ratings.all() if each.matches != played[each.version_id]]
    return list(map(str, doubled))


def _blamed():
    seats = Seat.with_held.exclude(faults={}, forfeits=0)
    rejected = Version.objects.filter(status=VersionStatus.REJECTED)
    return [f"{seat}: {seat.faults}" for seat in seats] + [each.reason for each in rejected]


def _misrated(ladder):
    """From the matches alone, with no use of the ledger."""
    rows = Rows()
    for match in ladder.matches.filter(status=JobStatus.DONE).prefetch_related("seats"):
        rows.add(match.read_tally(), [seat.version_id for seat in match.seats.all()])
    pairs = set(rows.values())
    wrong = list(pairs ^ set(ladder.pairs.values_list(*PairTally._fields)))
    ratings = list(ladder.ratings.filter(games__gt=0))
    wanted = {rating.version_id for rating in ratings}
    anchor, owners = ladder.anchor_id(), owners_of(ladder)
    elos = fit(sorted(pairs), table_size=2, anchor=anchor, wanted=wanted, owners=owners).elos
    return wrong + [
        f"{rating} has {rating.elo}, not {elos[rating.version_id]}"
        for rating in ratings
        if abs(rating.elo - elos[rating.version_id]) > ELO_TOLERANCE
    ]
