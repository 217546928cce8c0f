"""Counting a finished match: the pair tallies, the Elo step and the ledger rows.

Everything here happens under the ladder's lock, so results that arrive together count one by one.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from django.db import transaction
from django.db.models import F

from engine.rating.elo import Estimate, step
from engine.rating.scale import UNKNOWN_MARGIN, Z_95
from engine.rating.tally import pair_tallies
from engine.scoring import in_grains
from tournaments.jobs.queues import Queue
from tournaments.ladders.models import Ladder, LadderStatus, RatedMatch, Rating, RatingChange, Void
from tournaments.ladders.roster import ratings_of
from tournaments.matches.models import Match, Seat

RECOUNTED_AT_ONCE = 100  # new results wait for no longer than these take


@transaction.atomic
def rate_match(match: Match) -> None:
    """Rate a finished match on its ladder, unless it has been."""
    if sums := take_result(match):
        sums.save()


def take_result(match: Match) -> "Sums | None":
    """Rate a match, and return its sums unsaved, or None if the result does not count.

    It is for a caller with more to add, who must save the sums in the same transaction.
    """
    assert match.ladder_id is not None
    ladder = Ladder.objects.select_for_update(no_key=True).get(pk=match.ladder_id)
    seats = match.owned_seats
    if not _is_for(ladder, match, seats) or RatedMatch.objects.filter(match=match).exists():
        return None
    ratings = ratings_of(ladder, [seat.version_id for seat in seats])
    if ladder.stretch is None and (stretch := match.read_tally().stretch):
        ladder.stretch = stretch
        ladder.save(update_fields=["stretch"])
    counted = _is_clean(seats, ratings) and not Void.objects.filter(match=match).exists()
    RatedMatch.objects.create(match=match, ladder=ladder, counted=counted)
    if not counted:
        return None
    sums = Sums(ladder, ratings)
    _step(match, sums)
    sums.add(match, seats, sign=1)
    return sums


@transaction.atomic
def unrate_match(match: Match) -> None:
    """Undo `rate_match`, if it did anything. The next fit moves the ratings back."""
    ladder = match.ladder
    assert ladder is not None
    ladder.lock()
    rated = RatedMatch.objects.filter(match=match, match__gte=ladder.final_from)
    if rated.filter(counted=True).exists():
        seats = list(match.seats.all())
        sums = Sums(ladder, ratings_of(ladder, [seat.version_id for seat in seats]))
        sums.add(Match.objects.get(pk=match.pk), seats, sign=-1)
        sums.save()
    RatedMatch.objects.filter(match=match).delete()
    RatingChange.objects.filter(match=match).delete()


@transaction.atomic
def recount_some(ladder: Ladder) -> bool:
    """Bring the tallies in line with corrections. Says whether more may be left to do."""
    ladder.lock()
    stale = ladder.rated.filter(stale=True).select_related("match")
    batch = list(stale.prefetch_related("match__seats")[:RECOUNTED_AT_ONCE])
    ids = [rated.pk for rated in batch]
    voided = set(Void.objects.filter(match__in=ids).values_list("match", flat=True))
    seats = {rated.pk: list(rated.match.seats.all()) for rated in batch}
    ratings = ratings_of(ladder, {seat.version_id for table in seats.values() for seat in table})
    sums, turned = Sums(ladder, ratings), []
    for rated in batch:
        counts = rated.pk not in voided and _is_clean(seats[rated.pk], ratings)
        if counts != rated.counted:
            turned.append(rated.pk)
            if rated.pk >= ladder.final_from:  # the final took the earlier ones out of the tallies
                sums.add(rated.match, seats[rated.pk], sign=1 if counts else -1)
    sums.save()
    RatedMatch.objects.filter(pk__in=turned).update(counted=~F("counted"))
    RatedMatch.objects.filter(pk__in=ids).update(stale=False)
    return len(batch) == RECOUNTED_AT_ONCE


def faulted_games(seat: Seat) -> int:
    return seat.fault_count + seat.forfeits


class Sums:
    """What some matches add to a ladder's pair rows and counters, or take from them."""

    def __init__(self, ladder: Ladder, ratings: Mapping[int, Rating]):
        self.ladder = ladder
        self.ratings = ratings  # by version, as they were before
        self._pairs: dict[tuple[int, int, bool], Counter[str]] = defaultdict(Counter)
        self._counters: dict[int, Counter[str]] = defaultdict(Counter)
        self._standings: dict[int, dict[str, object]] = defaultdict(dict)

    def add(self, match: Match, seats: Sequence[Seat], sign: int) -> None:
        tally = match.read_tally()
        originals = [self.ratings[seat.version_id].original_id for seat in seats]
        for pair in pair_tallies(tally, originals):
            self._pairs[pair.key].update({name: sign * each for name, each in pair.amounts.items()})
        # A house bot may hold several seats, of which one is counted.
        results = zip(seats, tally.scores(), strict=True)
        for original, (seat, score) in dict(zip(originals, results, strict=True)).items():
            amounts = {
                "matches": 1,
                "games": tally.games,
                "games_won": in_grains(score * tally.games),
                "faulted_games": faulted_games(seat),
            }
            self._counters[original].update({name: sign * each for name, each in amounts.items()})

    def amend(self, original: int, **standing: object) -> None:
        """Set new values for an original that played, to be written along with its counters."""
        self._standings[original] |= standing

    def save(self) -> None:
        ladder = self.ladder
        for (first, second, adjusted), amounts in self._pairs.items():
            row = ladder.pairs.filter(first=first, second=second, adjusted=adjusted)
            if not row.update(**_increments(amounts)):
                ladder.pairs.create(first_id=first, second_id=second, adjusted=adjusted, **amounts)
            elif amounts["games"] < 0:
                row.filter(games=0).delete()
        for original, amounts in self._counters.items():
            changes = _increments(amounts) | self._standings[original]
            ladder.ratings.filter(original=original).update(**changes)
        ladder.revise()


def _increments(amounts: Mapping[str, float]) -> dict[str, object]:
    return {name: F(name) + amount for name, amount in amounts.items()}


def _is_for(ladder: Ladder, match: Match, seats: Sequence[Seat]) -> bool:
    """Whether the ladder can rate this match.

    It never rates two bots of one player together, as one could throw games to the other.
    """
    players = [seat.version.bot.owner_id for seat in seats if not seat.version.bot.owner.is_house]
    if len(set(players)) < len(players) or ladder.status == LadderStatus.CLOSED:
        return False
    return not ladder.in_final or (match.queue == Queue.LADDERS and match.pk >= ladder.final_from)


def _is_clean(seats: Sequence[Seat], ratings: Mapping[int, Rating]) -> bool:
    """Whether no bot at the table is disqualified. Such a bot also bends the others' results."""
    return not any(ratings[seat.version_id].disqualified for seat in seats)


def _step(match: Match, sums: Sums) -> None:
    seated = [sums.ratings[seat.version_id] for seat in match.owned_seats]
    with_house = any(seat.version.bot.owner.is_house for seat in match.owned_seats)
    anchor = sums.ladder.anchor_id() if with_house else None
    originals = [rating.original_id for rating in seated]
    before = {rating.original_id: Estimate(rating.elo, rating.error) for rating in seated}
    steps = step(match.read_tally(), originals, before, anchor, sums.ladder.stretch)
    if unlinked := [rating.original_id for rating in seated if rating.margin >= UNKNOWN_MARGIN]:
        # The same step, with errors against the anchor, gives a first Elo and its interval.
        before = {each.original_id: Estimate(each.elo, each.margin / Z_95) for each in seated}
        linked = step(match.read_tally(), originals, before, anchor, sums.ladder.stretch)
        for original in unlinked:
            steps[original] = steps[original]._replace(elo=linked[original].elo)
            sums.amend(original, margin=Z_95 * linked[original].error)
    for original, after in steps.items():
        sums.amend(original, elo=after.elo, error=after.error)
    RatingChange.objects.bulk_create(
        RatingChange(
            rating=rating, match=match, before=rating.elo, after=steps[rating.original_id].elo
        )
        for rating in set(seated)
    )
