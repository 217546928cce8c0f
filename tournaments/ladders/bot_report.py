"""The figures of a bot's page. They come from counters, and from a bounded number of seats."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from django.db.models import F, OuterRef, Q, QuerySet, Subquery, Sum, Window
from django.db.models.functions import RowNumber

from engine.rating.scale import expected_score
from tournaments.ladders.models import Pair, Rating
from tournaments.ladders.models.rating import UNRATED
from tournaments.ladders.placing import note_places
from tournaments.matches.addresses import fault_address
from tournaments.matches.models import Match, Seat, SeatLog
from tournaments.players.sight import current_sight
from tournaments.submissions.models import Bot, Version, VersionStatus

MATCHES_SEARCHED = 100  # for the faults of each version
EXAMPLES = 3  # of each kind of fault


class Rivalry(NamedTuple):
    rival: Rating
    games: int
    score: float
    adjusted: float  # the score with luck taken out of the games in which it was measured
    expected: float


class FaultExample(NamedTuple):
    match_id: int
    seat_id: int
    seat_number: int
    explanation: str
    address: str


class FaultsOfKind(NamedTuple):
    name: str
    times: int
    examples: list[FaultExample]  # the newest first, one from each match


class VersionFaults(NamedTuple):
    version: Version
    matches: int
    faulty_matches: int
    kinds: list[FaultsOfKind]  # the commonest first


def active_version(bot: Bot) -> Version | None:
    return bot.versions.filter(status=VersionStatus.ACTIVE).defer("log", "reason").first()


def ratings_of_bots(bots: Sequence[Bot]) -> list[Rating]:
    """A rating for each bot and ladder: of its version there, or else of the last to play.

    Each has its `place`. Finals come after the other ladders.
    """
    known = Rating.objects.filter(Q(entered=True) | Q(games__gt=0), version__bot__in=bots)
    known = known.filter(current_sight().results_filter("version__bot__owner"))
    newest_first = Window(
        RowNumber(),
        partition_by=["version__bot", "ladder"],
        order_by=["-entered", F("version__activated_at").desc(nulls_last=True), "-pk"],
    )
    newest = known.annotate(recency=newest_first).filter(recency=1).values("pk")
    ratings = Rating.objects.filter(pk__in=newest).select_related(
        "ladder", "version", "previous__version", "original__bot__owner"
    )
    by_ladder = list(ratings.order_by("ladder__table_size", "ladder"))
    note_places(by_ladder)
    return sorted(by_ladder, key=lambda rating: rating.ladder.in_final)


def pausing_seats(bot: Bot, ratings: Sequence[Rating]) -> QuerySet[Seat]:
    """The bot's seat in its last match on each ladder that paused it."""
    matches = [rating.paused_by_id for rating in ratings if rating.status == "paused"]
    seats = Seat.objects.filter(match__in=matches, version__bot__owner=bot.owner_id)
    return seats.select_related("match__ladder")


def pairs_of(rating: Rating) -> QuerySet[Pair, Any]:
    """A version's results against each rival, raw and adjusted together, the most played first."""
    here, own = Pair.objects.filter(ladder=rating.ladder_id).values("pk"), rating.original_id
    # Given a plain OR, SQLite reads every pair of the ladder.
    either = here.filter(first=own).union(here.filter(second=own), all=True)
    in_sight = [current_sight().results_filter(f"{one}__bot__owner") for one in ("first", "second")]
    pairs = Pair.objects.filter(*in_sight, pk__in=either).values("first", "second")
    totals = pairs.annotate(played=Sum("games"), rated=Sum("points"), lucky=Sum("luck"))
    return totals.order_by("-played", "first", "second")


def rivalries(rating: Rating, pairs: Sequence[dict[str, Any]]) -> list[Rivalry]:
    own = rating.original_id
    by_rival = {pair["first" if pair["second"] == own else "second"]: pair for pair in pairs}
    rivals = ratings_by_original(rating.ladder_id, by_rival)
    results = []
    for original, pair in by_rival.items():
        firsts_points = pair["rated"] + pair["lucky"], pair["rated"]
        scores = [points / (2 * pair["played"]) for points in firsts_points]
        score, adjusted = scores if pair["first"] == own else [1 - each for each in scores]
        rival = rivals[original]
        expected = expected_score(rating.elo, rival.elo, rating.ladder.stretch)
        results.append(Rivalry(rival, pair["played"], score, adjusted, expected))
    return results


def ratings_by_original(ladder_id: int, originals: Collection[int]) -> dict[int, Rating]:
    """A rating of each. Of several copies, it is the one on the leaderboard."""
    found = Rating.objects.filter(ladder=ladder_id, original__in=originals)
    in_order = found.select_related("version__bot__owner").order_by("entered", "pk")
    return {rating.original_id: rating for rating in in_order}


def versions_of(bot: Bot, ladder_id: int | None) -> QuerySet[Version]:
    """A bot's versions, newest first, each with its `elo` and `matches` on the ladder, or None."""
    rating = Rating.objects.filter(~UNRATED, ladder=ladder_id, version=OuterRef("pk"))
    versions = bot.versions.select_related("uploader").defer("log", "reason").order_by("-number")
    return versions.annotate(
        elo=Subquery(rating.values("elo")), matches=Subquery(rating.values("matches"))
    )


def _recent_seats(version_ids: Sequence[int]) -> QuerySet[Seat]:
    """The versions' latest seats.

    The range is bounded on both sides, or PostgreSQL would read all the seats of a busy version.
    """
    ended = Match.objects.done().newest_seats()
    own = ended.filter(version=OuterRef("pk")).values("match")
    oldest = Subquery(own[MATCHES_SEARCHED - 1 : MATCHES_SEARCHED])
    spans = Version.objects.filter(pk__in=version_ids).values_list("pk", oldest, Subquery(own[:1]))
    recent = Q(pk__in=[])
    for version, first, last in spans:
        recent |= Q(version=version, match__id__range=(first or 0, last or 0))
    return ended.filter(recent)


def recent_faults(versions: Iterable[Version]) -> list[VersionFaults]:
    """The recent faults of each version that has any.

    They quote the bot, so they are not public.
    """
    seats: dict[Version, list[Seat]] = {version: [] for version in versions}
    by_id = {version.pk: found for version, found in seats.items()}
    for seat in _recent_seats(list(by_id)):
        by_id[seat.version_id].append(seat)

    counts = {
        version: sum((Counter(seat.faults) for seat in found), Counter[str]())
        for version, found in seats.items()
    }
    quoted = {
        (version, kind): [seat for seat in seats[version] if kind in seat.faults][:EXAMPLES]
        for version, kinds in counts.items()
        for kind in kinds
    }
    logs = SeatLog.objects.filter(seat__in=[seat for some in quoted.values() for seat in some])
    told = dict(logs.values_list("seat", "faults"))

    def examples(version: Version, kind: str) -> list[FaultExample]:
        found = []
        for seat in quoted[version, kind]:
            if fault := next((one for one in told.get(seat.pk, []) if one["kind"] == kind), None):
                match, sentence = seat.match_id, fault["explanation"]
                address = fault_address(match, fault)
                found.append(FaultExample(match, seat.pk, seat.number, sentence, address))
        return found

    return [
        VersionFaults(
            version,
            matches=len({seat.match_id for seat in seats[version]}),
            faulty_matches=len({seat.match_id for seat in seats[version] if seat.faults}),
            kinds=[
                FaultsOfKind(kind, times, examples(version, kind))
                for kind, times in kinds.most_common()
            ],
        )
        for version, kinds in counts.items()
        if kinds
    ]
