"""Starting a report, and starting it again."""

import msgspec
from django.db.models import Q
from django.utils import timezone

from tournaments.brackets.models import Tournament
from tournaments.jobs.models import UNDER_WAY, JobStatus
from tournaments.jobs.queues import Queue
from tournaments.similarity.inputs import Inputs, current_inputs
from tournaments.similarity.models import Kind, Report, Step


def report_of(tournament: Tournament) -> tuple[Report, bool]:
    """Its report, which is started if there is none, and whether that is out of date.

    Until the start each upload may change the line-up, so only then is an old report kept.
    """
    report = Report.objects.filter(tournament=tournament).first()
    if report and Inputs.of(report) == current_inputs(tournament):
        return report, False
    if report and tournament.awaits_start:
        return report, True
    return bring_up_to_date(tournament), False


def bring_up_to_date(tournament: Tournament) -> Report:
    """Start the report anew if its inputs have changed, or if it has ended with a failed step."""
    inputs = current_inputs(tournament)
    with tournament.locked():
        report, is_new = Report.objects.get_or_create(tournament=tournament)
        statuses = set(report.steps.values_list("status", flat=True))
        has_failed = statuses.isdisjoint(UNDER_WAY) and statuses - {JobStatus.DONE}
        if is_new or has_failed or Inputs.of(report) != inputs:
            _plan(report, inputs)
    return report


def _plan(report: Report, inputs: Inputs) -> None:
    """Replace the report's steps. A bot that has answered the same positions is not asked again."""
    done = report.steps.filter(status=JobStatus.DONE, result__isnull=False)
    reusable = Q(kind=Kind.POSITIONS) | Q(kind=Kind.CHOICES, version__in=inputs.players)
    kept = done.filter(reusable) if Inputs.of(report).terms == inputs.terms else done.none()
    existing = {pk: (kind, of) for pk, kind, of in kept.values_list("pk", "kind", "version")}
    report.steps.exclude(pk__in=existing).only("pk").delete()

    wanted: list[tuple[Kind, int | None]] = [(Kind.SOURCE, None)]
    if inputs.players:
        if not existing:  # its version leads it to a host that has the game
            wanted.append((Kind.POSITIONS, inputs.house[0]))
        wanted += [*((Kind.CHOICES, version) for version in inputs.players), (Kind.PLAY, None)]
    kept_already = set(existing.values())
    Step.objects.bulk_create(
        Step(report=report, queue=Queue.SIMILARITY, kind=kind, version_id=version)
        for kind, version in (wanted if inputs.entrants else ())
        if (kind, version) not in kept_already
    )
    report.inputs, report.started_at = msgspec.to_builtins(inputs), timezone.now()
    report.save()
