"""How many matches a tournament will have, and how long they may take."""

import math
from dataclasses import dataclass
from datetime import timedelta

from django.core.exceptions import ValidationError

from arena_game import GAMES
from engine import formats
from engine.referee.filling import spare_seats
from tournaments.brackets.models import Tournament
from tournaments.games.known import known_game
from tournaments.jobs.models import JobStatus
from tournaments.matches.models import Match

MOST_MATCHES = 20_000
MOST_DAYS = 90  # of one worker's time, at the worst
RECENT_MATCHES = 100
SECONDS_A_GAME = 0.02  # assumed until a match has been played
SECONDS_A_MATCH = 0.5  # for starting the bots and storing the result


@dataclass(frozen=True)
class Forecast:
    preview: formats.Preview
    at_once: int  # matches
    likely_seconds: float
    worst_seconds: float  # if every bot uses all its time, and every knockout match stays tied


def forecast(tournament: Tournament, entrants: int) -> Forecast:
    """Forecast a tournament.

    Raises ValidationError, in words for the organiser, if it cannot be played.
    """
    if reason := known_game(tournament.game).why_unavailable(table_size=tournament.table_size):
        raise ValidationError(reason)
    try:
        preview = formats.preview(tournament.setup, entrants)
    except formats.SetupError as error:
        raise ValidationError(str(error)) from None
    if preview.most_matches > MOST_MATCHES:
        raise ValidationError(
            f"That is {preview.most_matches:,} matches, and the limit is {MOST_MATCHES:,}. "
            "Choose fewer rounds or repeats, or Swiss."
        )
    days = _worst(tournament, preview, at_once=1) / 86_400
    if days > MOST_DAYS:
        raise ValidationError(
            f"If the bots use all their time, this keeps a core busy for {days:,.0f} days, and the "
            f"limit is {MOST_DAYS}. Choose fewer deals, a shorter clock or fewer matches."
        )
    at_once = _matches_at_once()
    a_leg = tournament.deals * _recent_seconds_a_game(tournament)
    likely = sum(
        _waves(round, at_once) * (SECONDS_A_MATCH + max(round.matches, default=0) * a_leg)
        for round in preview.rounds
        if not round.optional
    )
    worst = _worst(tournament, preview, at_once)
    return Forecast(preview, at_once, min(likely, worst), worst)


def _matches_at_once() -> int:
    """The most matches that the workers are playing, or have lately played, side by side."""
    recent = Match.with_held.done().order_by("-pk").values_list("finished_at", "seconds")
    spans = [
        (end - timedelta(seconds=seconds), end) for end, seconds in recent[:RECENT_MATCHES] if end
    ]
    overlaps = [sum(start < moment <= end for start, end in spans) for _, moment in spans]
    return max(1, Match.with_held.filter(status=JobStatus.RUNNING).count(), *overlaps)


def _waves(round: formats.RoundPreview, at_once: int) -> int:
    """How many matches in a row the round takes. The next round waits for its last match."""
    return math.ceil(sum(round.matches.values()) / at_once)


def _worst(tournament: Tournament, preview: formats.Preview, at_once: int) -> float:
    seconds = 0.0
    for round in preview.rounds:
        if seats := max(round.matches, default=0):
            seats += spare_seats(seats, GAMES[tournament.game].table_sizes)
            deals = tournament.deals + formats.MAX_EXTRA_DEALS * round.knockout
            seconds += _waves(round, at_once) * tournament.worst_seconds(seats, deals)
    return seconds


def _recent_seconds_a_game(tournament: Tournament) -> float:
    """The seconds that a game took in the latest matches, on the same clock if there are any."""
    played = Match.objects.done().filter(game=tournament.game, seconds__gt=0).order_by("-pk")
    recent = list(played.only("move_ms", "seconds", "tally")[:RECENT_MATCHES])
    alike = [match for match in recent if match.move_ms == tournament.move_ms] or recent
    games = sum(match.read_tally().games for match in alike)
    return sum(match.seconds for match in alike) / games if games else SECONDS_A_GAME
