"""What the workers of the whole server have been given, and which spaces want more."""

from collections import Counter, defaultdict
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import Exists, F, OuterRef
from django.utils import timezone

from engine.scheduling.costs import seconds_left
from engine.scheduling.shares import HOUSE
from tournaments.games.known import known_games
from tournaments.jobs.models import JobStatus
from tournaments.jobs.queues import Queue
from tournaments.jobs.routing import WorkingHosts, needs_of
from tournaments.ladders.models import Ladder, LadderStatus, Rating
from tournaments.ladders.models.rating import AWAITING_A_RANK
from tournaments.matches.models import Match
from tournaments.spaces.current import everywhere

MOST_SET_ASIDE = 20  # matches that may wait without keeping others from being released
LONGEST_REST = timedelta(hours=1)  # between two of a player's challenges


class Booking(NamedTuple):
    """A match that has been released to the workers, and has not ended."""

    pk: int
    space: int
    queue: str
    status: str
    attempts: int
    payer: int | None
    expected_seconds: float | None
    released_at: datetime

    @property
    def seconds(self) -> float:
        return self.expected_seconds or 0

    def seconds_left(self, now: datetime) -> float:
        is_running = self.status == JobStatus.RUNNING
        return seconds_left(self.seconds, is_running * (now - self.released_at).total_seconds())


class Workload:
    """The released matches that some host can run."""

    @everywhere()
    def __init__(self) -> None:
        self.hosts = WorkingHosts()
        released = Match.with_held.released()
        bookings = list(map(Booking._make, released.values_list(*Booking._fields)))
        waiting = [each for each in bookings if each.status == JobStatus.WAITING]
        needs = needs_of(released.filter(status=JobStatus.WAITING)) if waiting else {}
        lanes = {each.pk: self.hosts.lanes(each.queue, needs[each.pk]) for each in waiting}
        self.bookings = [each for each in bookings if lanes.get(each.pk) != []]
        self.running = [each for each in bookings if each.status == JobStatus.RUNNING]

        # One that waits to be tried again, or for a certain host, may leave a worker idle.
        runnable = [each for each in waiting if lanes[each.pk]]
        set_aside = sum(bool(each.attempts) or lanes[each.pk] != [each.queue] for each in runnable)
        self.queued = len(runnable) - min(set_aside, MOST_SET_ASIDE)
        # While no host is reporting, any number may be at work.
        self.workers = self.hosts.matches_at_once or len(self.running) + 1

    @property
    def free_workers(self) -> int:
        """Those that have no match, and find none in the queue."""
        return max(self.workers - len(self.running) - self.queued, 0)

    def seconds_by_space(self) -> defaultdict[int, float]:
        seconds = defaultdict[int, float](float)
        for booking in self.bookings:
            seconds[booking.space] += booking.seconds
        return seconds

    def seconds_by_payer(self, space: int) -> defaultdict[int, float]:
        seconds = defaultdict[int, float](float)
        for booking in self.bookings:
            if booking.space == space:
                seconds[booking.payer or HOUSE] += booking.seconds
        return seconds

    def challenges_by_payer(self, space: int) -> Counter[int]:
        own = (each for each in self.bookings if each.space == space)
        return Counter(each.payer or HOUSE for each in own if each.queue == Queue.CHALLENGES)


def resting_challengers() -> dict[int, float]:
    """By payer, the seconds until their last challenge has been over for as long as it took."""
    now, rests = timezone.now(), dict[int, float]()
    ended = Match.with_held.done().filter(queue=Queue.CHALLENGES, due_at__gt=now - LONGEST_REST)
    for payer, finished_at, seconds in ended.values_list("payer", "finished_at", "seconds"):
        if payer and finished_at and (rest := seconds - (now - finished_at).total_seconds()) > 0:
            rests[payer] = max(rest, rests.get(payer, 0))
    return rests


@everywhere()
def wanting_spaces() -> dict[int, bool]:
    """The spaces that may want matches, each with whether somebody there is waiting."""
    awaiting = Match.with_held.awaiting_turn().values_list("space", flat=True).distinct()
    wanting = dict.fromkeys(awaiting, True)
    awake = (
        Ladder.objects.filter(status__in=[LadderStatus.OPEN, LadderStatus.CLOSING])
        .exclude(idle_revision=F("revision"))
        .filter(space__archived_at=None)
        .annotate(unranked=Exists(Rating.objects.filter(AWAITING_A_RANK, ladder=OuterRef("pk"))))
    )
    columns = "space", "space__games", "game", "game_edition", "table_size", "status", "unranked"
    rows = list(awake.order_by("space").values_list(*columns))
    known = known_games() if rows else {}
    for space, offered, game, edition, table_size, status, unranked in rows:
        in_final = status == LadderStatus.CLOSING
        is_stopped = game in known and known[game].why_closed(edition, table_size)
        if (offered is None or game in offered) and (in_final or not is_stopped):
            wanting[space] = wanting.get(space, False) or in_final or unranked
    return wanting
