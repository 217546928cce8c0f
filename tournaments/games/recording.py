"""Storing which games the server has, as it starts."""

import logging

from django.db import transaction
from django.utils import timezone

from arena_game import GAMES, Game
from tournaments.games.models import Edition, KnownGame, PageFailure
from tournaments.games.samples import Samples, joined, take_samples

logger = logging.getLogger(__name__)


def record_games() -> list[str]:
    """Bring the rows in line with this process's games. Returns those whose files are new."""
    stored = KnownGame.objects.in_bulk()
    for gone in KnownGame.objects.filter(installed=True).exclude(slug__in=list(GAMES)):
        logger.warning("%s is no longer installed. Its results are kept.", gone)
        KnownGame.objects.filter(pk=gone.pk).update(installed=False)
    changed = []
    for slug, game in GAMES.items():
        known = stored.get(slug)
        if known is None or known.digest != game.digest:
            _record_rules(game, known, take_samples(game))
            changed.append(slug)
        sizes = list(game.table_sizes)
        KnownGame.objects.filter(pk=slug).update(
            title=game.title, table_sizes=sizes, installed=True
        )
    if changed:
        PageFailure.objects.all().delete()
    return changed


@transaction.atomic
def _record_rules(game: Game, before: KnownGame | None, samples: Samples) -> None:
    known = before or KnownGame.of(game)
    known.save()
    edition = _edition_that_plays_so(known, game, samples)
    edition.digest = game.digest
    edition.save()
    if before and edition.number == before.edition:
        logger.warning("The files of %s have changed, but its sample games play as before.", known)
        known.revised_at = timezone.now()
    elif before:
        logger.warning("The rules of %s have changed: this is edition %s.", known, edition.number)
        known.revised_at = None
    known.edition, known.digest = edition.number, game.digest
    known.save()


def _edition_that_plays_so(known: KnownGame, game: Game, samples: Samples) -> Edition:
    """An earlier one if there is any, so that putting the old files back undoes a change."""
    editions = list(known.editions.order_by("-number"))
    editions.sort(key=lambda each: (each.digest != game.digest, each.number != known.edition))
    for edition in editions:
        if together := joined(edition.samples, samples):
            edition.samples = together
            return edition
    return Edition(game=known, number=len(editions) + 1, samples=samples)
