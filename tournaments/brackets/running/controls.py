"""What organisers can do to the course of a tournament. Refusals are ValidationErrors."""

from collections.abc import Callable
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Max

from tournaments.brackets.entry.lineup import gather
from tournaments.brackets.models import Advance, Status, Tournament
from tournaments.brackets.running.starting import call_off_start, start
from tournaments.jobs.models import JobQuerySet, JobStatus
from tournaments.jobs.routing import WorkingHosts
from tournaments.matches.models import Match
from tournaments.players.models import Player
from tournaments.submissions.models import Submission

NOT_OVER = [Status.OPEN, Status.STARTING, Status.RUNNING, Status.PAUSED]


def start_without_waiting(tournament: Tournament, organiser: Player) -> None:
    start(tournament, organiser, wait=False)


def pause(tournament: Tournament, organiser: Player) -> None:
    """Start no more matches. Those that are being played end, and count."""
    with tournament.changing():
        _require(tournament, "paused", Status.RUNNING)
        tournament.status = Status.PAUSED
        _call_off(tournament, _matches(tournament).filter(status=JobStatus.WAITING))
        tournament.log.create(actor=organiser, text="Paused.")


def resume(tournament: Tournament, organiser: Player) -> None:
    with tournament.changing():
        _require(tournament, "resumed", Status.PAUSED)
        tournament.status, tournament.needs_plan = Status.RUNNING, True
        tournament.log.create(actor=organiser, text="Resumed.")
        Advance.objects.request(tournament.pk)


def cancel(tournament: Tournament, organiser: Player) -> None:
    with tournament.changing():
        _require(tournament, "cancelled", *NOT_OVER)
        tournament.status = Status.CANCELLED
        _call_off(tournament, _matches(tournament))
        tournament.log.create(actor=organiser, text="Cancelled.")


def hold(tournament: Tournament, organiser: Player) -> None:
    """Hold back results from the next round on.

    The public may have seen any round that has begun.
    """
    with tournament.changing():
        _require(tournament, "held back", *NOT_OVER)
        if tournament.is_holding or tournament.has_bands:
            raise ValidationError("Results are held back already.")
        tournament.shown_round = _last_round_begun(tournament)
        text = f"Held back the results from round {tournament.shown_round + 1} on."
        tournament.log.create(actor=organiser, text=text)


def reveal(tournament: Tournament, organiser: Player, round: int | None = None) -> None:
    """Reveal one more round. If it is still being played, its results show as they come."""
    with tournament.changing():
        round = _first_held_round(tournament, round)
        if round > _last_round_begun(tournament):
            raise ValidationError(f"Round {round} has not begun yet.")
        tournament.shown_round = round
        shown = tournament.tables.filter(round=round)
        for which in ("match", "attempt"):
            _matches(tournament).filter(pk__in=shown.values(which)).update(held=False)
        tournament.log.create(actor=organiser, text=f"Revealed round {round}.")
        Advance.objects.request(tournament.pk)  # to rate it


def reveal_all(tournament: Tournament, organiser: Player, round: int | None = None) -> None:
    with tournament.changing():
        _first_held_round(tournament, round)
        tournament.shown_round = None
        _matches(tournament).filter(held=True).update(held=False)
        tournament.log.create(actor=organiser, text="Stopped holding results back.")
        Advance.objects.request(tournament.pk)


def retry(tournament: Tournament, organiser: Player) -> None:
    with tournament.changing():
        count = sum(jobs.retry() for jobs in _awaited(tournament))
        tournament.log.create(actor=organiser, text=f"Tried parked jobs again: {count}.")


def blocking_jobs(tournament: Tournament) -> list[str]:
    """A sentence on each job that waits for organiser, and so keeps the tournament waiting."""
    working_hosts, found = WorkingHosts(), []
    for jobs in _awaited(tournament):
        found += [f"{job} is parked: {job.error}" for job in jobs.filter(status=JobStatus.PARKED)]
        unmet = working_hosts.stranded(jobs.filter(status=JobStatus.WAITING))
        for job in jobs.filter(pk__in=unmet):
            needs = ", ".join(sorted(set(map(str, unmet[job.pk]))))
            found.append(f"{job} is stranded. No host has all that it needs: {needs}.")
    return found


REVEALS = {"reveal": reveal, "reveal-all": reveal_all}
CONTROLS: dict[str, Callable[[Tournament, Player], None]] = {
    "start": start,
    "start-without-waiting": start_without_waiting,
    "call-off-start": call_off_start,
    "pause": pause,
    "resume": resume,
    "cancel": cancel,
    "hold": hold,
    **REVEALS,
    "retry": retry,
}


def operate(
    action: str, tournament: Tournament, organiser: Player, round: int | None = None
) -> None:
    """Do one of the CONTROLS.

    A reveal is refused unless `round`, if given, is the first that is held back. The other
    controls lead from one status to another, so a repeated one finds nothing left to do.
    """
    if action in REVEALS:
        REVEALS[action](tournament, organiser, round)
    else:
        CONTROLS[action](tournament, organiser)


def _awaited(tournament: Tournament) -> list[JobQuerySet[Any]]:
    if tournament.status == Status.STARTING:
        checks = [check.pk for check in gather(tournament).checks]
        return [Submission.objects.filter(pk__in=checks)]
    return [_matches(tournament), Advance.objects.filter(tournament=tournament)]


def _matches(tournament: Tournament) -> JobQuerySet[Match]:
    return Match.with_held.filter(tournament=tournament)


def _call_off(tournament: Tournament, matches: JobQuerySet[Match]) -> None:
    matches.cancel()
    tournament.tables.filter(attempt__status=JobStatus.CANCELLED).update(attempt=None)


def _last_round_begun(tournament: Tournament) -> int:
    last: int = tournament.tables.aggregate(last=Max("round", default=0))["last"]
    return last


def _require(tournament: Tournament, done: str, *statuses: Status) -> None:
    if tournament.status not in statuses:
        status = tournament.get_status_display().lower()
        raise ValidationError(f"The tournament is {status}, so it cannot be {done}.")


def _first_held_round(tournament: Tournament, expected: int | None) -> int:
    if tournament.shown_round is None or not tournament.is_holding:
        raise ValidationError("No results are held back.")
    first = tournament.shown_round + 1
    if expected not in (None, first):
        raise ValidationError(f"Nothing was revealed: the next round is {first}, not {expected}.")
    return first
