"""Counting a finished match: the pair tallies, the Elo step and the ledger rows."""

from django.db.models import F

from engine.rating.elo import Estimate, step
from engine.rating.tally import PairTally, pair_tallies
from tournaments.ladders.models import Ladder, RatingChange
from tournaments.matches.models import Match


def rate_match(match: Match) -> None:
    """Runs in the transaction that stores the result."""
    ladder = match.ladder
    assert ladder is not None
    # This update is also the ladder's lock: results that arrive together count one by one.
    Ladder.objects.filter(pk=ladder.pk).update(revision=F("revision") + 1)
    tally = match.read_tally()
    version_ids = list(match.seats.values_list("version", flat=True))
    for pair in pair_tallies(tally, version_ids):
        _add(ladder, pair)

    ratings = list(ladder.ratings.filter(version__in=version_ids))
    before = {rating.version_id: Estimate(rating.elo, rating.error) for rating in ratings}
    steps = step(tally, version_ids, before, ladder.anchor_id())
    for rating in ratings:
        after = steps[rating.version_id]
        RatingChange.objects.create(rating=rating, match=match, before=rating.elo, after=after.elo)
        rating.elo, rating.error = after.elo, after.error
        rating.matches += 1
        rating.games += tally.games
        rating.save(update_fields=["elo", "error", "matches", "games"])


def _add(ladder: Ladder, pair: PairTally) -> None:
    amounts = pair._asdict()
    versions = {"first_id": amounts.pop("first"), "second_id": amounts.pop("second")}
    sums = {name: F(name) + amount for name, amount in amounts.items()}
    if not ladder.pairs.filter(**versions).update(**sums):
        ladder.pairs.create(**versions, **amounts)
