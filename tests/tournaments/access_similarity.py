"""A finished similarity report for the access table, which quotes the owner's secret source."""

import msgspec
from django.utils import timezone

from engine.similarity.documents import Lines, SourceFindings, SourcePair
from tournaments.brackets.models import Tournament
from tournaments.similarity.inputs import Inputs
from tournaments.similarity.making import bring_up_to_date
from tournaments.similarity.models import Handout, Kind, Report


def add_similarity(world):
    world.names["handout"] = Handout.objects.create(name="given.py", digest="given").pk
    coming = Tournament.objects.get(slug="open")
    Report.objects.create(tournament=coming, started_at=timezone.now())  # out of date
    world.names["pair"] = "{}/{}".format(*finished_report("done"))


def finished_report(slug):
    """Store a report in which two entrants are alike, and return their keys."""
    report = bring_up_to_date(Tournament.objects.get(slug=slug))
    keys, lines = tuple(Inputs.of(report).entrants[:2]), Lines(0, 1, 50)
    findings = SourceFindings([SourcePair(keys, 1, [(lines, lines)])], [], [])
    report.steps.exclude(kind=Kind.SOURCE).delete()
    report.steps.update(status="done", result=msgspec.to_builtins(findings))
    return keys
