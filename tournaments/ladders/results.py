"""All that follows from a match that a ladder scheduled itself."""

from django.db.models import F

from tournaments.ladders import pauses, shares
from tournaments.ladders.ledger import Sums, take_result
from tournaments.matches.models import Match


def count_result(match: Match) -> None:
    """Rate a ladder's own match and charge its time, in the transaction that stores the result."""
    if sums := take_result(match):
        _note_progress(match, sums)
        sums.save()
    shares.charge(match.owned_seats)


def _note_progress(match: Match, sums: Sums) -> None:
    ladder = sums.ladder
    if ladder.in_final:
        ladder.row.update(final_played=F("final_played") + 1)
    for version_id, seat in {seat.version_id: seat for seat in match.owned_seats}.items():
        rating = sums.ratings[version_id]
        matches_to_confirm = (
            max(rating.matches_to_confirm - 1, 0) if rating.entered else rating.matches_to_confirm
        )
        sums.amend(rating.original_id, pace=seat.seconds, matches_to_confirm=matches_to_confirm)
        pauses.note_faults(ladder, rating, seat)
