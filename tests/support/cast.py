"""Bots and results for tests that need them to exist, but not to be played."""

import itertools
from pathlib import Path

import msgspec

import bots
from engine.programs import Program
from engine.rating.tally import tally_match
from engine.referee import BotResult, FaultKind, FaultReport, MatchResult
from engine.scheduling.costs import Timing
from tournaments.jobs.leases import claim
from tournaments.jobs.queues import Queue
from tournaments.ladders.results import count_result
from tournaments.ladders.roster import enter_new_versions
from tournaments.matches.models import Match
from tournaments.matches.playing import store_result
from tournaments.submissions.checks import record_verdict
from tournaments.submissions.uploads import submit

GAME = "cheeky-monkey"
STARTER = Path(bots.__file__).parent / "starters" / "python" / "main.py"
CRASH = FaultReport(kind=FaultKind.CRASH, deal=0, leg=0, at=0, explanation="It crashed.")

_contents = itertools.count()


def program(code=None):
    """By default a working bot, whose content no other has."""
    code = code or f"{STARTER.read_text()}# {next(_contents)}\n"
    return Program({"main.py": code.encode()}, "main.py")


def active_version(owner, name="bot", code=None, game=GAME, *, as_reference=False):
    version = submit(owner, game, name, program(code), as_reference=as_reference)
    record_verdict(version, reason="", log="")
    version.submissions.update(status="done")
    version.refresh_from_db()
    return version


def thinker(version, game_seconds):
    """Say that its check took this long for a game, far within the clock."""
    timing = Timing(start=0.02, move=game_seconds / 200, allowed=1, moves=200, table_size=2)
    version.timing = msgspec.to_builtins(timing)
    version.save(update_fields=["timing"])
    return version


def ladder_match(ladder, *versions):
    enter_new_versions(ladder)
    ids = [version.pk for version in versions]
    return Match.objects.schedule(ladder, ids, queue=Queue.LADDERS, ladder=ladder)


def finish(match, first_wins, **result):
    """Store and rate a two-seat match in which the first version won this many games."""
    games = [[1, 2] if game < first_wins else [2, 1] for game in range(2 * match.deals)]
    ranks = [games[deal :: match.deals] for deal in range(match.deals)]
    return finish_with(match, ranks, **result)


def finish_by_chance(match, elos, rng, **result):
    """Draw each game from these true strengths, by version id; any other version has 1500."""
    seated = [elos.get(pk, 1500) for pk in match.seats.values_list("version", flat=True)]

    def game():
        return [rng.expovariate(10 ** ((elo - 1500) / 400)) for elo in seated]

    return finish_with(match, [[game() for _ in seated] for _ in range(match.deals)], **result)


def finish_with(match, finishes, crashes=None, seconds=None, count=count_result):
    """Store a result as a worker does, and pass the match to `count` in the same transaction.

    `finishes` is by deal, leg and contender. `crashes` and `seconds` are by version id.
    """
    crashes, seconds = crashes or {}, seconds or {}
    tally = tally_match(finishes)
    lease = claim(Match, match.pk)
    seats = list(lease.job.seats.all())
    results = [
        BotResult(
            name="",
            score=score,
            points=None,
            log="",
            faults=[CRASH] * crashes.get(seat.version_id, 0),
            forfeits=0,
            seconds=seconds.get(seat.version_id, 0.1),
            moves=[],
        )
        for seat, score in zip(seats, tally.scores(), strict=True)
    ]
    took = sum(result.seconds for result in results)
    with lease.finishing():
        store_result(lease.job, seats, MatchResult([], 0, took, finishes, results), tally)
        count(lease.job)
    lease.job.refresh_from_db()
    return lease.job
