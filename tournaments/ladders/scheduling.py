"""Keeping a ladder supplied with matches, a few at a time, so that each choice is well informed."""

import random
from collections import Counter, defaultdict

from django.db import transaction

from engine.rating.matchmaking import Candidate, choose_tables
from tournaments.jobs.models import UNDER_WAY, JobStatus
from tournaments.jobs.queues import Queue
from tournaments.ladders.models import Ladder
from tournaments.matches.models import Match, Seat
from tournaments.players.names import HOUSE

MOST_WAITING = 3
RECENT_SEATS = 400


def top_up(ladder: Ladder) -> None:
    waiting = ladder.matches.filter(queue=Queue.LADDERS, status=JobStatus.WAITING)
    if waiting.count() >= MOST_WAITING:
        return
    tables = choose_tables(
        _candidates(ladder),
        seats=ladder.table_size,
        count=MOST_WAITING,
        games_per_match=ladder.games_per_match,
        anchor=ladder.anchor_id(),
        worker_seconds=_recent_seconds(ladder),
        rng=random.Random(),
    )
    if not tables:
        return
    with transaction.atomic():
        ladder.lock()  # or two schedulers would both fill the same gap
        for table in tables[waiting.count() :]:
            Match.objects.schedule(ladder, table, queue=Queue.LADDERS, ladder=ladder)


def _candidates(ladder: Ladder) -> list[Candidate]:
    seats = Seat.objects.filter(match__ladder=ladder, match__status__in=UNDER_WAY).order_by()
    pending = Counter(version for _, version in set(seats.values_list("match", "version")))
    rows = ladder.ratings.active().values_list(
        "version",
        "version__bot__owner",
        "version__bot__owner__username",
        "elo",
        "error",
        "games",
        "vague",
    )
    return [
        Candidate(pk, None if name == HOUSE else owner, elo, error, games, provisional, pending[pk])
        for pk, owner, name, elo, error, games, provisional in rows
    ]


def _recent_seconds(ladder: Ladder) -> dict[int, float]:
    seats = Seat.objects.filter(match__ladder=ladder).order_by("-pk")[:RECENT_SEATS]
    seconds: dict[int, float] = defaultdict(float)
    for owner, match_seconds in seats.values_list("version__bot__owner", "match__seconds"):
        seconds[owner] += match_seconds
    return seconds
