"""Moving a tournament on, exactly once.

Pairing can take seconds, so it holds no lock. Its plan is applied only if the tournament's revision
is still the one that it was made from. Of two workers with the same plan, one therefore wins.
"""

import msgspec

from engine import formats, proof
from tournaments.brackets.marking import advancing as marking
from tournaments.brackets.models import Advance, Event, Status, StoredTable, Tournament
from tournaments.brackets.running.pacing import Pacing
from tournaments.brackets.running.results import collect_results, rate_public_results, void
from tournaments.brackets.running.state import whole_state
from tournaments.games.known import known_game
from tournaments.jobs.leases import Lease
from tournaments.jobs.models import JobStatus
from tournaments.jobs.queues import Queue
from tournaments.ladders.outlook import Outlook
from tournaments.matches.models import Match
from tournaments.submissions.house import fillers


def advance(lease: Lease[Advance]) -> None:
    tournament = lease.job.tournament
    if tournament.has_bands:
        marking.advance(lease)
    else:
        _advance_rounds(lease)
    # This advance has done the work of any earlier one that failed.
    tournament.advances.filter(status=JobStatus.PARKED, pk__lt=lease.job.pk).delete()


def _advance_rounds(lease: Lease[Advance]) -> None:
    tournament = lease.job.tournament
    collect_results(tournament)
    rate_public_results(tournament)
    tournament.refresh_from_db()
    revision = tournament.revision
    step = formats.plan(whole_state(tournament)) if _has_a_choice(tournament) else None
    preview = step and formats.preview(tournament.setup, tournament.entrants.count())
    with lease.finishing():
        if step and preview:
            with tournament.changing():
                if tournament.revision == revision:
                    _apply(tournament, step, preview)
                else:
                    Advance.objects.request(tournament.pk)
        Advance.objects.filter(pk=lease.job.pk).delete()


def _has_a_choice(tournament: Tournament) -> bool:
    round_is_over = not tournament.tables.due(tournament.round).exists()
    return tournament.status == Status.RUNNING and (tournament.needs_plan or round_is_over)


def _apply(tournament: Tournament, step: formats.Plan, preview: formats.Preview) -> None:
    lost = [table.key for table in step.discard]
    unfinished = tournament.tables.due(tournament.round)
    if step.round > tournament.round and not lost and unfinished.exists():
        # A match is to be played again, and the next round must be paired on its result.
        step = formats.Plan(tournament.round, discard=(), new=(), finished=False)
    if lost or step.new or step.round != tournament.round:
        Event.objects.note(tournament, proof.Pairing(step.round, lost, list(step.new)))
    for table in tournament.tables.filter(key__in=lost):
        for match in filter(None, [table.match, table.attempt]):
            void(match)
        table.delete()
    StoredTable.objects.bulk_create(
        StoredTable(
            tournament=tournament,
            key=table.key,
            round=table.round,
            data=msgspec.to_builtins(table),
            to_play=not table.done,
        )
        for table in step.new
    )
    tournament.round = step.round
    tournament.needs_plan = bool(step.new)  # a round may hold nothing but walkovers
    if step.new:
        Advance.objects.request(tournament.pk)
    due = tournament.tables.due(step.round)
    if step.finished and not due.exists():
        tournament.status = Status.FINISHED
        tournament.log.create(text="Finished.")
    if unscheduled := list(due.filter(attempt=None)):
        _schedule(tournament, unscheduled, preview)


def _schedule(tournament: Tournament, tables: list[StoredTable], preview: formats.Preview) -> None:
    versions = dict(tournament.entrants.values_list("seed", "version"))
    sizes = known_game(tournament.game).table_sizes
    pacing = Pacing(tournament, list(versions.values()), tournament.house_versions)
    later = [each for each in preview.rounds if each.round > tournament.round]
    workers = Outlook().workers
    tournament.later_seconds = workers * pacing.rounds_seconds(later, workers)
    for table in tables:
        due = table.read()
        contenders = [versions[seed] for seed in due.entrants]
        contenders += [tournament.house_versions[index] for index in due.house]
        seated = [contenders[index] for index in proof.seating(tournament.secret_seed, due)]
        seated += fillers(tournament.game, sizes, len(seated))
        table.attempt = Match.objects.schedule(
            tournament,
            seated,
            queue=Queue.TOURNAMENTS,
            tournament=tournament,
            seed=proof.match_seed(tournament.secret_seed, due).hex(),
            held=not tournament.shows(table.round),
            expected_seconds=pacing.match_seconds(seated),
            released_at=None,
        )
        table.save(update_fields=["attempt"])
