from tournaments.ladders.models.corrections import Disqualification, Void
from tournaments.ladders.models.ladder import Ladder, LadderStatus
from tournaments.ladders.models.ledger import Pair, RatedMatch, RatingChange
from tournaments.ladders.models.rating import Rating, Snapshot

__all__ = [
    "Disqualification",
    "Ladder",
    "LadderStatus",
    "Pair",
    "RatedMatch",
    "Rating",
    "RatingChange",
    "Snapshot",
    "Void",
]
