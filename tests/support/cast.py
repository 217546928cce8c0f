"""Bots and results for tests that need them to exist, but not to be played."""

import itertools
from pathlib import Path

import msgspec

import bots
from engine.programs import Program
from engine.rating.tally import tally_match
from tournaments.jobs.leases import claim
from tournaments.jobs.queues import Queue
from tournaments.ladders.results import count_result
from tournaments.ladders.roster import enter_new_versions
from tournaments.matches.models import Match
from tournaments.submissions.checks import record_verdict
from tournaments.submissions.uploads import submit

GAME = "cheeky-monkey"
STARTER = Path(bots.__file__).parent / "starters" / "python" / "main.py"

_contents = itertools.count()


def program(code=None):
    """By default a working bot, whose content no other has."""
    code = code or f"{STARTER.read_text()}# {next(_contents)}\n"
    return Program({"main.py": code.encode()}, "main.py")


def active_version(owner, name="bot", code=None, game=GAME):
    version = submit(owner, game, name, program(code))
    record_verdict(version, reason="", log="")
    version.submissions.update(status="done")
    version.refresh_from_db()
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


def finish_with(match, ranks, crashes=None, seconds=None, count=count_result):
    """`ranks` is by deal, leg and seat. `crashes` and `seconds` are by version id."""
    tally = tally_match(ranks)
    lease = claim(Match, match.pk)
    with lease.finishing():
        lease.job.tally = msgspec.to_builtins(tally)
        lease.job.save(update_fields=["tally"])
        for seat, score in zip(lease.job.seats.all(), tally.scores(), strict=True):
            seat.score, seat.seconds = score, (seconds or {}).get(seat.version_id, 0.1)
            if crashed := (crashes or {}).get(seat.version_id):
                seat.faults = {"crash": crashed}
            seat.save(update_fields=["score", "seconds", "faults"])
        count(lease.job)
    lease.job.refresh_from_db()
    return lease.job
