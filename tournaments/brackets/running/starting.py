"""Closing entry, waiting for what was in time, and freezing the lineup."""

from django.core.exceptions import ValidationError
from django.template.defaultfilters import pluralize
from django.utils import timezone

from engine import proof
from tournaments.brackets.entry.entries import before_the_start
from tournaments.brackets.entry.lineup import Lineup, draw_lots, extensions_running, gather
from tournaments.brackets.marking import uploads
from tournaments.brackets.models import Advance, Entrant, Participant, Seeding, Status, Tournament
from tournaments.brackets.setup.forecast import Forecast, forecast
from tournaments.games.known import known_game
from tournaments.players.models import Player
from tournaments.spaces.current import everywhere, within
from tournaments.submissions.house import fillers


def start(tournament: Tournament, organiser: Player | None, *, wait: bool = True) -> None:
    """Close entry, and begin as soon as pending checks and extensions allow."""
    if not tournament.awaits_start:
        raise ValidationError(f"The tournament is {tournament.status}, so it cannot be started.")
    _require_its_game(tournament)
    lineup = gather(tournament)
    if not wait or not _must_wait(tournament, lineup):
        check_lineup(tournament, lineup)
    with before_the_start(tournament):
        now, is_repeat = timezone.now(), wait and tournament.status == Status.STARTING
        tournament.status, tournament.problem = Status.STARTING, ""
        tournament.closed_at = tournament.closed_at or now
        if not wait and not tournament.has_bands:
            tournament.admissions.filter(extension__gt=now).update(extension=now)
        if not is_repeat:
            text = "Called for the start." if wait else "Started without waiting."
            tournament.log.create(actor=organiser, text=text)
    begin_if_ready(tournament, wait=wait)


def call_off_start(tournament: Tournament, organiser: Player) -> None:
    """Cancel a start that is waiting. Entry is open again, unless its deadline has passed."""
    with before_the_start(tournament):
        if tournament.status != Status.STARTING:
            raise ValidationError("No start is waiting.")
        tournament.status, tournament.closed_at = Status.OPEN, None
        if tournament.starts_at and tournament.starts_at <= timezone.now():
            tournament.starts_at = None  # or it would start again at once
        tournament.log.create(actor=organiser, text="Called off the start.")


@everywhere()
def start_those_due() -> None:
    tournaments = Tournament.objects.filter(space__archived_at=None)
    due = tournaments.filter(status=Status.OPEN, starts_at__lte=timezone.now())
    for tournament in due.all():
        with tournament.changing():
            if due.filter(pk=tournament.pk).exists():
                tournament.status, tournament.closed_at = Status.STARTING, tournament.starts_at
    for tournament in tournaments.filter(status=Status.STARTING):
        with within(tournament.space_id):
            begin_if_ready(tournament)


def begin_if_ready(tournament: Tournament, *, wait: bool = True) -> None:
    revision, known = tournament.revision, known_game(tournament.game)
    if known.is_open and not known.is_here:
        return  # the server does this chore too
    wait = wait and known.is_open
    # First, so that an upload in the last moment of an extension is in the lineup gathered next.
    if wait and _awaits_extensions(tournament):
        return
    lineup = gather(tournament)
    if wait and lineup.checks:
        return
    problem = ""
    try:
        check_lineup(tournament, lineup)  # it can take seconds, so before the lock
    except ValidationError as error:
        problem = " ".join(error.messages)
    with tournament.changing():
        if tournament.revision != revision:
            return
        if problem:
            _reopen(tournament, problem)
        else:
            _freeze(tournament, lineup)


def _must_wait(tournament: Tournament, lineup: Lineup) -> bool:
    return bool(lineup.checks) or _awaits_extensions(tournament)


def _awaits_extensions(tournament: Tournament) -> bool:
    """With bands it never does, as each entrant is marked alone."""
    return not tournament.has_bands and bool(extensions_running(tournament))


def check_lineup(tournament: Tournament, lineup: Lineup) -> Forecast:
    """Forecast the tournament, or raise ValidationError if it cannot start with this lineup."""
    _require_its_game(tournament)
    if tournament.has_bands and not lineup.entrants:
        raise ValidationError("Nobody has uploaded a working version in time, so far.")
    if not tournament.has_bands and len(lineup.entrants) < 2:
        raise ValidationError(
            "A tournament needs at least 2 entrants with a working version uploaded in time, "
            f"and this one has {len(lineup.entrants)}."
        )
    for name in tournament.house_bots:
        if name not in lineup.house:
            raise ValidationError(f"The house bot {name} has not passed its check.")
    sizes = known_game(tournament.game).table_sizes
    for seated in range(2, tournament.table_size):  # withdrawals can leave any number
        fillers(tournament.game, sizes, seated)
    return forecast(tournament, lineup.entrants)


def _require_its_game(tournament: Tournament) -> None:
    if reason := known_game(tournament.game).why_closed(table_size=tournament.table_size):
        raise ValidationError(reason)


def _reopen(tournament: Tournament, problem: str) -> None:
    tournament.status, tournament.problem = Status.OPEN, problem
    tournament.starts_at = tournament.closed_at = None
    tournament.log.create(text=f"Could not start. {problem}")


def _freeze(tournament: Tournament, lineup: Lineup) -> None:
    if tournament.seeding == Seeding.RANDOM:
        draw_lots(lineup.entrants)
    for entrant in lineup.entrants:
        entrant.pk = None
    Entrant.objects.bulk_create(
        lineup.entrants,
        update_conflicts=True,
        unique_fields=["tournament", "bot"],
        update_fields=["seed", "version", "uploaded_at"],
    )
    tournament.entrants.filter(pk__in=[entrant.pk for entrant in lineup.replaced]).delete()
    # A pupil who has deleted their account has a row already.
    Participant.objects.bulk_create(lineup.participants, ignore_conflicts=True)
    tournament.house_versions = [lineup.house[name] for name in tournament.house_bots]
    tournament.game_edition = known_game(tournament.game).edition
    tournament.secret_seed = proof.new_seed()
    tournament.status, tournament.started_at = Status.RUNNING, timezone.now()
    tournament.log.create(
        text=f"Started with {len(lineup.entrants)} entrant{pluralize(lineup.entrants)}.",
        effects=[f"{entrant} had no version that passed in time." for entrant in lineup.unready],
    )
    if tournament.has_bands:
        uploads.begin(tournament)
    Advance.objects.request(tournament.pk)
