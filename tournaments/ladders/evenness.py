"""How even a match should be, by the ratings from before it. That sets its first deals' β."""

from engine.luck.adjusting import Evenness, evenness_of
from engine.rating.elo import Estimate
from engine.rating.scale import ANCHOR_ELO, UNKNOWN_ERROR
from tournaments.ladders.models import Ladder, Rating
from tournaments.matches.models import Match


def evenness_in(match: Match) -> Evenness:
    """By the match's ladder, or if it has none by the game's first at its table size."""
    versions = [seat.version_id for seat in match.owned_seats]
    alike = Ladder.objects.current().filter(game=match.game, table_size=len(versions))
    ladder = match.ladder_id or alike.order_by("pk").first()
    ratings = Rating.objects.filter(ladder=ladder, version__in=versions)
    known = {rating.version_id: Estimate(rating.elo, rating.error) for rating in ratings}
    unknown = Estimate(ANCHOR_ELO, UNKNOWN_ERROR)
    return evenness_of([known.get(version, unknown) for version in versions])
