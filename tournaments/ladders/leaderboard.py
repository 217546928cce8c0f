"""A ladder's active versions, best first."""

from dataclasses import dataclass

from django.http import Http404

from tournaments.ladders.models import Ladder, Rating


@dataclass(frozen=True)
class Entry:
    rank: int | None  # none while provisional
    rating: Rating


def find_ladder(slug: str) -> Ladder:
    ladders = {ladder.slug: ladder for ladder in Ladder.objects.all()}
    if slug not in ladders:
        raise Http404(f"There is no such ladder. Choose from: {', '.join(ladders)}.")
    return ladders[slug]


def leaderboard(ladder: Ladder) -> list[Entry]:
    ratings = ladder.ratings.active().select_related("version__bot__owner")
    entries = []
    ranked = 0
    rank_at_elo: dict[float, int] = {}
    for rating in ratings.defer("version__log", "version__reason").order_by("-elo", "pk"):
        ranked += not rating.provisional
        rank = None if rating.provisional else rank_at_elo.setdefault(round(rating.elo, 3), ranked)
        entries.append(Entry(rank, rating))
    return entries
