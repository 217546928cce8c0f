"""Releasing reviews to the workers, a few at a time, in turn with matches.

A free worker takes any. While matches want the workers, a space's reviews wait for its turn among
the spaces and for its tournament's matches, and get at most half of the time.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import timedelta
from typing import NamedTuple

from django.db import transaction
from django.db.models import Count, F, Q, Sum
from django.db.models.functions import Now

from engine.scheduling.shares import heavy_user, next_space
from tournaments.games.known import known_game
from tournaments.jobs import shares
from tournaments.jobs.messages import DELIVERY_TIME, announce
from tournaments.jobs.queues import Queue
from tournaments.jobs.routing import RulesNeed, WorkingHosts
from tournaments.ladders.workload import Workload
from tournaments.matches.models import Match
from tournaments.reviews.models import Review
from tournaments.spaces.current import everywhere, within

BATCH = 10  # games for each worker
WINDOW = timedelta(seconds=30)  # over which the shares are measured
SHARE = 0.5
HEAVY_SHARE = 0.05  # for a player who has had more time than all others, while somebody waits


class Claim(NamedTuple):
    """One owner's waiting reviews of one game, in the order in which owners take their turns."""

    is_heavy: bool
    used: float
    games: int
    space: int
    payer: int
    game: str


@everywhere()
def release_reviews() -> None:
    waiting = Review.objects.under_way().values_list("game", "game_edition").distinct()
    if not (editions := list(waiting)):
        return
    workload = Workload()
    games = list(_possible(editions, workload.hosts))
    queued = Review.objects.queued()
    if queued.count() > len(workload.hosts.stranded(queued)):
        return
    claims = _claims(games)
    if not workload.free_workers:
        claims = _in_turn(claims, workload.workers)
    if claims:
        used = shares.used_by_spaces()
        _release(min(claims, key=lambda each: (used[each.space], each)), BATCH * workload.workers)


def _possible(editions: Iterable[tuple[str, int]], hosts: WorkingHosts) -> Iterator[str]:
    """The games that some host can review. Reviews that can never be made are dropped."""
    unwanted = Q(space__offers_reviews=False) | Q(space__archived_at__isnull=False)
    for game, edition in editions:
        known = known_game(game)
        if known.why_unavailable(edition):
            unwanted |= Q(game=game, game_edition=edition)
        elif hosts.can_run([RulesNeed.of(known, edition)]):
            yield game
    if (dropped := Review.objects.under_way().filter(unwanted)).exists():
        dropped.delete()


def _claims(games: list[str]) -> list[Claim]:
    waiting = Review.objects.awaiting_turn().filter(game__in=games)
    by_space = defaultdict(list)
    for space, *rest in waiting.values_list("space", "payer", "game").annotate(Count("pk")):
        by_space[space].append(rest)
    claims = []
    for space, rows in by_space.items():
        with within(space):
            used = shares.used_by_players()
        heavy = heavy_user(used, sum(used.values()))
        for payer, game, count in rows:
            claims.append(Claim(payer == heavy, used[payer], count, space, payer, game))
    return claims


def _in_turn(claims: list[Claim], workers: int) -> list[Claim]:
    """Those that may go before the matches that want the workers."""
    rounds = Match.with_held.awaiting_turn().filter(queue=Queue.TOURNAMENTS)
    in_tournaments = set(rounds.values_list("space", flat=True).distinct())
    # A finished job's `due_at` is a little after its end, and unlike that it has an index.
    recent = Review.objects.done().filter(queue=Queue.REVIEWS, due_at__gt=Now() - WINDOW)
    recent = recent.filter(finished_at__gt=Now() - WINDOW)
    spent = dict(recent.values_list("space").annotate(Sum("seconds")))
    demand, capacity = shares.demand(), workers * WINDOW.total_seconds()

    def has_time_left(claim: Claim) -> bool:
        share = HEAVY_SHARE if claim.is_heavy and demand.get(claim.space) else SHARE
        return bool(spent.get(claim.space, 0) < share * capacity)

    ready = [each for each in claims if each.space not in in_tournaments and has_time_left(each)]
    wanting = demand | {each.space: True for each in ready}
    turn = next_space(shares.used_by_spaces(), wanting) if ready else None
    return [each for each in ready if each.space == turn]


@transaction.atomic
def _release(claim: Claim, count: int) -> None:
    """Release an owner's next reviews. A game that they asked for by itself goes first."""
    own = Review.objects.awaiting_turn().filter(
        space=claim.space, payer=claim.payer, game=claim.game
    )
    batch = list(own.only("queue").order_by(F("sample_of").asc(nulls_first=True), "pk")[:count])
    chosen = own.filter(pk__in=[review.pk for review in batch])
    if chosen.update(released_at=Now(), due_at=Now() + DELIVERY_TIME):
        announce(*batch)
