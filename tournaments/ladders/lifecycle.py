"""Opening ladders, and entering versions on them."""

from engine.games import GAMES
from tournaments.ladders.models import Ladder, Rating
from tournaments.submissions.models import Version, VersionStatus


def open_first_ladders() -> None:
    """A game with no ladder gets one for two seats, named as the game, and one for four."""
    Ladder.objects.bulk_create(
        Ladder(slug=slug, game=game, table_size=table_size)
        for game in GAMES
        if not Ladder.objects.filter(game=game).exists()
        for slug, table_size in [(game, 2), (f"{game}-4", 4)]
    )


def enter_new_versions(ladder: Ladder) -> None:
    """Every active version plays on every ladder of its game."""
    active = Version.objects.filter(bot__game=ladder.game, status=VersionStatus.ACTIVE)
    new = active.exclude(ratings__ladder=ladder).values_list("pk", flat=True)
    ratings = [Rating(ladder=ladder, version_id=version_id) for version_id in new]
    Rating.objects.bulk_create(ratings, ignore_conflicts=True)
