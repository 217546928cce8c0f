from engine import formats
from engine.scoring import Finishes
from tournaments.brackets.marking.uploads import take_in_all_uploads
from tournaments.brackets.models import Advance, Batch, StoredTable
from tournaments.brackets.running.advancing import advance
from tournaments.brackets.running.starting import start_those_due
from tournaments.celery import app
from tournaments.jobs.leases import Lease, LeaseLostError, work_on
from tournaments.jobs.queues import Queue
from tournaments.ladders.scheduling import top_up
from tournaments.matches.models import Match
from tournaments.matches.playing import play


@app.task(name=Queue.ROUNDS.value)
def advance_tournament(advance_id: int) -> None:
    work_on(Advance, advance_id, advance)
    top_up()  # only now, or the worker that ends a round would take a ladder match


@app.task(name=Queue.TOURNAMENTS.value)
def play_tournament_match(match_id: int) -> None:
    work_on(Match, match_id, _play, Queue.TOURNAMENTS)


def _marks_for(match: Match) -> int | None:
    return Batch.objects.filter(match=match).values_list("attempt__tournament", flat=True).first()


def _play(lease: Lease[Match]) -> None:
    if tournament_id := _marks_for(lease.job):
        play(lease, lambda _: Advance.objects.request(tournament_id), always_adjust=True)
        return
    table = StoredTable.objects.filter(attempt=lease.job).select_related("tournament").first()
    if table is None:  # a correction has just discarded it
        raise LeaseLostError
    due, regular_deals = table.read(), lease.job.deals
    counted = len(due.entrants) + len(due.house)  # any fillers come after these

    def while_tied(finishes: Finishes) -> int:
        result = formats.Result.of([[leg[:counted] for leg in deal] for deal in finishes])
        return formats.extra_deals(result, advance=due.advance, regular_deals=regular_deals)

    play(
        lease,
        lambda _: Advance.objects.request(table.tournament_id),
        more_deals=while_tied,
        always_adjust=due.is_adjusted_in(table.tournament.setup),
    )


@app.task
def start_tournaments() -> None:
    start_those_due()


@app.task
def mark_later_uploads() -> None:
    take_in_all_uploads()
