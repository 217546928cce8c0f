"""What the templates need to show a review."""

import msgspec

from tournaments.reviews.reading import Reading, ReviewStatus
from tournaments.reviews.subjects import (
    MOST_SAMPLE_GAMES,
    SAMPLE_GAMES,
    MatchGame,
    TableGame,
    VersionGames,
)
from tournaments.spaces.current import current_space

MISTAKES_IN_A_SECTION = 5


def game_section(subject: MatchGame | TableGame) -> dict[str, object]:
    reading = Reading(subject)
    return _common(reading) | {
        "is_of_a_person": isinstance(subject, TableGame),
        "graph": msgspec.to_builtins(reading.game()),
        "seats": reading.totals_by_seat(MISTAKES_IN_A_SECTION),
    }


def version_section(
    subject: VersionGames, most: int = MISTAKES_IN_A_SECTION, kind: str = ""
) -> dict[str, object]:
    reading = Reading(subject)
    games = min(reading.asked + SAMPLE_GAMES, MOST_SAMPLE_GAMES, subject.games_played)
    # A first game may come, or it may be asked for on another page, as before pressing Back.
    is_unasked = reading.status == ReviewStatus.UNASKED
    return _common(reading) | {
        "poll_seconds": 2 if reading.waiting else 10 if is_unasked else None,
        "totals": reading.totals(most, kind) if reading.done else None,
        "chosen_kind": kind,
        "next_size": games,
        "more_games": max(games - reading.asked, 0),
    }


def _common(reading: Reading) -> dict[str, object]:
    may_ask = not current_space().is_archived
    return {"reading": reading, "subject": reading.subject, "may_ask": may_ask}
