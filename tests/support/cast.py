"""Bots and results for tests that need them to exist, but not to be played."""

import itertools
from pathlib import Path

import msgspec

import bots
from engine.programs import Program
from engine.rating.tally import tally_match
from tournaments.jobs.leases import claim
from tournaments.jobs.queues import Queue
from tournaments.ladders.ledger import rate_match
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


def finish(match, first_wins):
    """Store and rate a two-seat match in which the first version won this many games."""
    games = [[1, 2] if game < first_wins else [2, 1] for game in range(2 * match.deals)]
    tally = tally_match([games[deal :: match.deals] for deal in range(match.deals)])
    lease = claim(Match, match.pk)
    with lease.finishing():
        lease.job.tally = msgspec.to_builtins(tally)
        lease.job.save(update_fields=["tally"])
        for number, score in enumerate(tally.scores()):
            match.seats.filter(number=number).update(score=score)
        rate_match(lease.job)
    return Match.objects.get(pk=match.pk)
