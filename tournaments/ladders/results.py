"""All that follows from a match that a ladder scheduled itself."""

from django.db.models import F

from tournaments.ladders import pauses
from tournaments.ladders.ledger import Sums, take_result
from tournaments.ladders.paces import pace_after
from tournaments.matches.models import Match


def count_result(match: Match) -> None:
    """Rate a ladder's own match, in the transaction that stores the result."""
    if sums := take_result(match):
        _note_progress(match, sums)
        sums.save()


def _note_progress(match: Match, sums: Sums) -> None:
    ladder = sums.ladder
    if ladder.in_final:
        ladder.row.update(final_played=F("final_played") + match.games)
    for version_id, seat in {seat.version_id: seat for seat in match.owned_seats}.items():
        rating = sums.ratings[version_id]
        confirmed = match.games if rating.entered else 0
        faults = pauses.after_faults(ladder, rating, seat, match.games)
        if faults.get("paused_by"):
            pauses.tell_of_pause(ladder, seat.version.bot)
        sums.amend(
            rating.original_id,
            pace=pace_after(match, seat, rating),
            games_to_confirm=max(rating.games_to_confirm - confirmed, 0),
            **faults,
        )
