"""The bots that a person can play."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.db.models import F, OuterRef, QuerySet, Subquery, Value
from django.db.models.functions import Concat
from django.db.models.lookups import Exact

from arena_game import GAMES
from tournaments.ladders.disqualified import is_disqualified
from tournaments.ladders.models import Ladder, Rating
from tournaments.players.models import public_name_at
from tournaments.players.names import HOUSE, split_bot_name, with_slash
from tournaments.players.sight import current_sight
from tournaments.submissions.models import Bot, Version, VersionStatus
from tournaments.submissions.searching import containing

ADDRESS = Concat(public_name_at("bot__owner"), Value("/"), "bot__name")


def most_opponents(game: str) -> int:
    return GAMES[game].table_sizes[-1] - 1


def main_ladder(game: str) -> Ladder | None:
    return Ladder.objects.current().before_final().filter(game=game).main_first().first()


def find_opponents(game: str, names: Sequence[str], asker: str = "") -> list[Version]:
    """The active version of each named bot. A name with no owner is `asker`'s. One may repeat."""
    if len(names) > most_opponents(game):
        raise ValidationError(f"A table has room for {most_opponents(game)} bots at most.")
    versions = []
    for name in names:
        named = Bot.objects.named(*split_bot_name(name, asker))
        if not (version := _available(game).filter(bot__in=named).first()):
            raise ValidationError(f"No bot named “{name:.80}” is ready for {GAMES[game].title}.")
        versions.append(version)
    return versions


def search(game: str, words: str) -> QuerySet[Version]:
    """The house's bots, then the others from the strongest down. Each has its `elo`, if ranked."""
    rating = Rating.objects.ranked().filter(version=OuterRef("pk"), ladder=main_ladder(game))
    sight = current_sight()
    rating = rating.filter(sight.results_filter("version__bot__owner"))
    found = _available(game).annotate(elo=Subquery(rating.values("elo")))
    wanted = [with_slash(word) for word in words[:100].split()]
    found = found.filter(containing(wanted, Bot.objects.filter(game=game), "bot"))
    by_name = "pk" if sight.hides_names else ADDRESS  # the alphabet would hint at hidden names
    by_elo = F("elo").desc(nulls_last=True)
    return found.order_by(Exact(F("bot__owner__username"), HOUSE).desc(), by_elo, by_name)


def _available(game: str) -> QuerySet[Version]:
    versions = Version.objects.filter(
        status=VersionStatus.ACTIVE, bot__game=game, bot__watchable=True
    )
    return versions.exclude(is_disqualified()).select_related("bot__owner").defer("log", "reason")
