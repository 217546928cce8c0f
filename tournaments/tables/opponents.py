"""The bots that a person can play."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.db.models import F, OuterRef, QuerySet, Subquery, Value
from django.db.models.functions import Concat
from django.db.models.lookups import Exact, IContains, IExact

from arena_game import GAMES
from tournaments.ladders.disqualified import is_disqualified
from tournaments.ladders.models import Ladder, Rating
from tournaments.players.names import HOUSE
from tournaments.submissions.models import Version, VersionStatus

ADDRESS = Concat("bot__owner__username", Value("/"), "bot__name")


def most_opponents(game: str) -> int:
    return GAMES[game].table_sizes[-1] - 1


def main_ladder(game: str) -> Ladder | None:
    """The ladder named as the game or, once that has closed, the open one with the fewest seats."""
    ladders = Ladder.objects.current().before_final().filter(game=game)
    return ladders.order_by(Exact(F("slug"), game).desc(), "table_size", "pk").first()


def find_opponents(game: str, names: Sequence[str]) -> list[Version]:
    """Names are as the site shows them: house:greedy, or OWNER/NAME. One may come twice."""
    if len(names) > most_opponents(game):
        raise ValidationError(f"A table has room for {most_opponents(game)} bots at most.")
    versions = []
    for name in names:
        if not (version := _available(game).filter(IExact(ADDRESS, _address(name))).first()):
            raise ValidationError(f"No bot named “{name:.80}” is ready for {GAMES[game].title}.")
        versions.append(version)
    return versions


def search(game: str, words: str) -> QuerySet[Version]:
    """The house's bots, then the others from the strongest down. Each has its `elo`, if ranked."""
    rating = Rating.objects.ranked().filter(version=OuterRef("pk"), ladder=main_ladder(game))
    found = _available(game).annotate(elo=Subquery(rating.values("elo")))
    for word in words[:100].split():
        found = found.filter(IContains(ADDRESS, _address(word)))
    by_elo = F("elo").desc(nulls_last=True)
    return found.order_by(Exact(F("bot__owner__username"), HOUSE).desc(), by_elo, ADDRESS)


def _available(game: str) -> QuerySet[Version]:
    versions = Version.objects.filter(status=VersionStatus.ACTIVE, bot__game=game)
    return versions.exclude(is_disqualified()).select_related("bot__owner").defer("log", "reason")


def _address(name: str) -> str:
    return name.strip().replace(":", "/").replace("\0", "?")
