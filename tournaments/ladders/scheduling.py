"""Giving matches to the workers as they become free, so that each choice is informed and fair.

A ladder's matches are made here. Those of tournaments and challenges exist already, and await their
turn. docs/scheduling.md gives the rules.
"""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from random import Random, SystemRandom
from typing import NamedTuple

from engine.scheduling.planner import Challenge, plan
from engine.scheduling.shares import HOUSE, next_space
from tournaments.jobs import shares
from tournaments.jobs.queues import Queue
from tournaments.ladders.fields import awake_ladders, resting_versions
from tournaments.ladders.workload import Workload, resting_challengers, wanting_spaces
from tournaments.matches.models import Match
from tournaments.spaces.current import everywhere, within
from tournaments.storage.redis_client import redis_client

# Quick matches are given out several at a time, since choosing costs about as much for one.
QUICK_SECONDS = 2
SPARE_MATCHES = 2  # beyond one for each worker
TURN = "scheduling"
LONGEST_TURN = 5  # seconds. Two schedulers at once only make the queue a little longer.
TURN_POLLS, POLL_SECONDS = 25, 0.01


class Next(NamedTuple):
    match: Match
    versions: Sequence[int] = ()  # to seat in it, if it is new


@everywhere()
def top_up(rng: Random | None = None) -> None:
    """Release a match for each free worker.

    It waits until the queue is empty, so no match is overtaken by later ones of another queue.
    """
    with _turn() as is_ours:
        if is_ours and (workload := Workload()).free_workers:
            chosen = _choose(workload, rng or SystemRandom())
            if new := [each for each in chosen if each.versions]:
                Match.objects.schedule_all(new)
            Match.with_held.release([each.match for each in chosen if not each.versions])


@contextmanager
def _turn() -> Iterator[bool]:
    """Wait a moment for another scheduler, which may not have seen that this worker is free."""
    for _ in range(TURN_POLLS):
        if redis_client().set(TURN, "taken", nx=True, ex=LONGEST_TURN):
            try:
                yield True
            finally:
                redis_client().delete(TURN)
            return
        time.sleep(POLL_SECONDS)
    yield False


def _choose(workload: Workload, rng: Random) -> list[Next]:
    wanting = wanting_spaces()
    shares.note_demand(dict.fromkeys(workload.seconds_by_space(), False) | wanting)
    if not wanting:
        return []
    used, most = shares.used_by_spaces(), workload.workers + SPARE_MATCHES
    for space, seconds in workload.seconds_by_space().items():
        used[space] += seconds
    wishes = {space: _wishes_of(space, workload, most, rng) for space in wanting}
    chosen: list[Next] = []
    while wanting and len(chosen) < most:
        space = next_space(used, wanting)
        if not (wish := next(wishes[space], None)):
            del wanting[space]
            continue
        seconds = wish.match.expected_seconds or 0
        if len(chosen) >= workload.free_workers and seconds > QUICK_SECONDS:
            break
        chosen.append(wish)
        used[space] += seconds
    return chosen


def _wishes_of(space: int, workload: Workload, most: int, rng: Random) -> Iterator[Next]:
    """A space's next matches, its tournaments' first. It reads nothing until it is asked."""
    awaiting = Match.with_held.awaiting_turn().filter(space=space).order_by("pk")
    awaiting = awaiting.only("queue", "payer", "expected_seconds")
    yield from map(Next, awaiting.filter(queue=Queue.TOURNAMENTS)[:most])

    challenges = {match.pk: match for match in awaiting.filter(queue=Queue.CHALLENGES)}
    with within(space):
        ladders = {}
        for awake in awake_ladders(workload.hosts):
            if awake.is_settled():
                awake.ladder.row.update(idle_revision=awake.ladder.revision)
            else:
                ladders[awake.ladder.pk] = awake
        resting, used = resting_versions(), shares.used_by_players()
        challenging = dict.fromkeys(resting_challengers() if challenges else (), 0)
    for payer, seconds in workload.seconds_by_payer(space).items():
        used[payer] += seconds

    planned = plan(
        [awake.field(resting[pk]) for pk, awake in ladders.items()],
        used,
        rng,
        [
            Challenge(pk, match.payer or HOUSE, match.expected_seconds or 0)
            for pk, match in challenges.items()
        ],
        challenging=challenging | workload.challenges_by_payer(space),
        workers=workload.workers,
    )
    for each in islice(planned, 2 * most):  # no host may have all the languages of some tables
        if isinstance(each, Challenge):
            yield Next(challenges[each.match])
        elif (awake := ladders[each.ladder]).can_run(each.versions):
            match = Match(
                **awake.ladder.terms() | {"deals": each.deals},
                queue=Queue.LADDERS,
                ladder=awake.ladder,
                space_id=space,
                payer=None if each.payer == HOUSE else each.payer,
                expected_seconds=each.seconds,
            )
            yield Next(match, [awake.versions[original] for original in each.versions])
