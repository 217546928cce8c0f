"""Taking in the results of a tournament's matches, rating them, and taking them back."""

import msgspec
from django.db.models import QuerySet
from msgspec.structs import replace

from engine import proof
from tournaments.brackets.models import Event, StoredTable, Tournament
from tournaments.jobs.models import JobStatus
from tournaments.ladders.ledger import rate_match, unrate_match
from tournaments.ladders.models import Ladder
from tournaments.matches.models import Match


def collect_results(tournament: Tournament) -> None:
    """Copy finished matches' results to their tables.

    A match's worker cannot, as it would lock the match and the tournament in the wrong order.
    """
    ended = tournament.tables.filter(attempt__status=JobStatus.DONE)
    for pk in list(ended.values_list("pk", flat=True)):
        with tournament.changing():
            if table := ended.filter(pk=pk).first():
                _take_result(tournament, table)


def _take_result(tournament: Tournament, table: StoredTable) -> None:
    match, replaced, due = table.attempt, table.match, table.read()
    assert match is not None
    records, seating = match.records.read(), proof.seating(tournament.secret_seed, due)
    luck = match.records.read_luck() if due.is_adjusted_in(tournament.setup) else None
    result = proof.result_of(records, seating, records.bounds(), luck)
    table.data = msgspec.to_builtins(replace(due, result=result))
    table.match, table.attempt, table.to_play = match, None, False
    table.save()
    scores = [float(score) for score in result.scores]
    Event.objects.note(tournament, proof.Played(match.pk, table.key, scores), match)
    if replaced:
        void(replaced)
        tournament.needs_plan = True


def void(match: Match) -> None:
    """Void a match. A worker that is playing it can store nothing. Its records stay."""
    if match.ladder:
        unrate_match(match)
    Match.with_held.filter(pk=match.pk).update(status=JobStatus.CANCELLED, lease=None, ladder=None)


def ladders_like(tournament: Tournament) -> QuerySet[Ladder]:
    """The ladders on which the tournament's matches can be rated."""
    return Ladder.objects.before_final().filter(
        game=tournament.game,
        game_edition=tournament.game_edition,
        table_size=tournament.table_size,
        move_ms=tournament.move_ms,
        reserve_ms=tournament.reserve_ms,
        memory_mb=tournament.memory_mb,
    )


def rate_public_results(tournament: Tournament) -> None:
    """Rate the results that are now public.

    A match gets its ladder only now, so nothing that reads a ladder can meet a held one.
    """
    if not tournament.rated or not (ladder := ladders_like(tournament).first()):
        return
    unrated = Match.objects.filter(table__tournament=tournament, ladder=None)
    full_tables = unrated.filter(seats__number=ladder.table_size - 1)
    for pk in list(full_tables.order_by("pk").values_list("pk", flat=True)):
        with tournament.locked():
            if match := unrated.filter(pk=pk).first():
                match.ladder = ladder
                match.save(update_fields=["ladder"])
                rate_match(match)
