"""All that follows from a match that a ladder scheduled itself."""

from django.db.models import F

from tournaments.ladders import pauses, shares
from tournaments.ladders.ledger import rate_match
from tournaments.ladders.models import RatedMatch
from tournaments.ladders.roster import ratings_of
from tournaments.matches.models import Match


def count_result(match: Match) -> None:
    """Runs in the transaction that stores the result."""
    ladder = match.ladder
    assert ladder is not None
    rate_match(match)
    seats = list(match.seats.select_related("version__bot__owner"))
    shares.charge(seats)
    if not RatedMatch.objects.filter(match=match, counted=True).exists():
        return
    if ladder.in_final:
        ladder.row.update(final_played=F("final_played") + 1)
    ratings = ratings_of(ladder, [seat.version_id for seat in seats])
    for version_id, seat in {seat.version_id: seat for seat in seats}.items():
        rating = ratings[version_id]
        owed = max(rating.owed - 1, 0) if rating.entered else rating.owed
        rating.with_copies.update(pace=seat.seconds, owed=owed)
        pauses.note_faults(ladder, rating, seat)
