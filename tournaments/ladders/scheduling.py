"""Keeping the workers supplied with matches, a few at a time, so that each choice is informed.

Each ladder proposes tables, and a lottery between the ladders decides which are played.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from datetime import timedelta
from functools import partial
from random import Random, SystemRandom
from statistics import fmean

from django.db.models import F
from django.db.models.functions import Now

from tournaments.games.models import KnownGame
from tournaments.jobs.models import UNDER_WAY, JobStatus
from tournaments.jobs.queues import Queue
from tournaments.jobs.routing import AnyNeed, RulesNeed, WorkingHosts
from tournaments.ladders.models import Ladder, LadderStatus
from tournaments.ladders.proposals import Booking, Contender, Proposal, expected, propose
from tournaments.ladders.shares import recent_seconds
from tournaments.matches.models import Match, Seat
from tournaments.spaces.current import everywhere
from tournaments.storage.redis_client import redis_client

SPARE_MATCHES = 3  # that wait, besides one for each that is running
MOST_RETRYING = 20  # failed matches that may wait without counting as spare ones
NEW_WEIGHT = 30
GRACE_SECONDS = 60  # of worker time, below which one player is hardly ahead of another
REST = timedelta(minutes=15)
TURN = "scheduling-ladders"
LONGEST_TURN = 5  # seconds. Two schedulers at once only make the queue a little longer.


@everywhere()
def top_up(rng: Random | None = None) -> None:
    playing = Ladder.objects.filter(status__in=[LadderStatus.OPEN, LadderStatus.CLOSING])
    busy = playing.filter(space__archived_at=None).exclude(idle_revision=F("revision"))
    awake = [ladder for ladder in busy.select_related("space") if ladder.space.offers(ladder.game)]
    if awake and redis_client().set(TURN, "taken", nx=True, ex=LONGEST_TURN):
        try:
            working_hosts = WorkingHosts()
            if count := _shortfall(working_hosts):
                _schedule(awake, count, rng or SystemRandom(), working_hosts)
        finally:
            redis_client().delete(TURN)


def _shortfall(working_hosts: WorkingHosts) -> int:
    """How many matches to add. The queue grows with the busy workers, and is refilled at half."""
    under_way = Match.objects.under_way().filter(queue=Queue.LADDERS)
    under_way = under_way.exclude(pk__in=list(working_hosts.stranded(under_way)))
    kinds = Counter(
        "retrying" if status == JobStatus.WAITING and attempts else status
        for status, attempts in under_way.values_list("status", "attempts")
    )
    wanted = SPARE_MATCHES + kinds[JobStatus.RUNNING]
    waiting = kinds[JobStatus.WAITING] + max(kinds["retrying"] - MOST_RETRYING, 0)
    return wanted - waiting if waiting <= wanted / 2 else 0


def _schedule(ladders: list[Ladder], count: int, rng: Random, working_hosts: WorkingHosts) -> None:
    seconds = defaultdict(float, recent_seconds())
    bookings = defaultdict(list)
    for booking in _bookings():
        bookings[booking.ladder].append(booking)
        seconds[booking.owner] += expected(booking.pace)  # or a slow bot could fill every worker

    proposals, resting = {}, _resting()
    known, failing = KnownGame.objects.in_bulk(), set(Ladder.objects.failing())
    for ladder in ladders:
        game, booked = known.get(ladder.game), bookings[ladder.pk]
        is_stopped = ladder in failing or (
            game and game.why_closed(ladder.game_edition, ladder.table_size)
        )
        if is_stopped and (ladder.has_final_games_left or not ladder.in_final):
            continue  # it stays awake, to go on as soon as it can
        can_run = partial(_can_run, working_hosts, game)
        if tables := propose(ladder, count, booked, seconds, rng, can_run, resting[ladder.pk]):
            proposals[ladder] = tables
        # One that only waits for a host with its languages, or for a rest to end, stays awake.
        elif not booked and ladder.is_fitted and not propose(ladder, 1, [], {}, rng):
            ladder.row.update(idle_revision=ladder.revision)

    chosen = []
    for _ in range(count):
        if not (next_up := {ladder: tables[0] for ladder, tables in proposals.items() if tables}):
            break
        ladder = _draw(next_up, seconds, rng)
        table = proposals[ladder].pop(0)
        match = Match(**ladder.terms(), queue=Queue.LADDERS, ladder=ladder, space=ladder.space)
        chosen.append((match, [contender.version for contender in table.seats]))
    if chosen:
        Match.objects.schedule_all(chosen)


def _can_run(
    working_hosts: WorkingHosts, game: KnownGame | None, needs: Collection[AnyNeed]
) -> bool:
    return working_hosts.can_run([*needs, RulesNeed.of(game)] if game else needs)


def _bookings() -> Iterator[Booking]:
    seats = Seat.objects.filter(
        match__queue=Queue.LADDERS,
        match__status__in=UNDER_WAY,
        version__ratings__ladder=F("match__ladder"),
    )
    rows = seats.order_by().values_list(
        "match",
        "match__ladder",
        "version__ratings__original",
        "version__bot__owner",
        "version__ratings__pace",
    )
    return map(Booking._make, rows)


def _resting() -> defaultdict[int, set[int]]:
    """By ladder, the versions of matches that lately fitted in no host's memory.

    Having no result, they would otherwise be chosen again and again.
    """
    lately = Match.objects.too_large().filter(queue=Queue.LADDERS, due_at__gt=Now() - REST)
    resting = defaultdict(set)
    for ladder, version in lately.values_list("ladder", "seats__version"):
        resting[ladder].add(version)
    return resting


def _draw(next_up: Mapping[Ladder, Proposal], seconds: Mapping[int, float], rng: Random) -> Ladder:
    """Choose which ladder's proposal is played, by lot.

    An upload's first match goes before all else, and at the smaller table first.
    """
    if debuts := [ladder for ladder, table in next_up.items() if table.debut]:
        return min(debuts, key=lambda ladder: ladder.table_size)
    tickets = [_tickets(table.seats, seconds) for table in next_up.values()]
    return rng.choices(list(next_up), tickets)[0]


def _tickets(table: list[Contender], seconds: Mapping[int, float]) -> float:
    """A proposal's weight in the lottery, divided by its cost so that time is shared, not matches.

    The weight falls with the square of the time that its players have had. So a new version starts
    with nearly all of the workers, yet endless uploads starve nobody.
    """
    new = [seat for seat in table if seat.new]
    served = new or [seat for seat in table if not seat.house] or table
    used = fmean(seconds.get(seat.owner, 0) for seat in served)
    cost = sum(seat.pace for seat in table)
    weight = NEW_WEIGHT / (len(table) - 1) if new else 1  # an author looks at two seats first
    return weight / (used + GRACE_SECONDS) ** 2 / cost
