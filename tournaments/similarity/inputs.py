"""What a report compares. It is out of date once that has changed."""

from collections.abc import Iterable, Iterator
from typing import Self

import msgspec
from django.db.models import Max, Q, QuerySet

from tournaments.brackets.entry.lineup import gather
from tournaments.brackets.models import Entrant, Tournament
from tournaments.games.known import known_game
from tournaments.players.names import DELETED, HOUSE
from tournaments.similarity.models import Handout, Report
from tournaments.spaces.current import current_space, everywhere
from tournaments.spaces.models import Space
from tournaments.submissions.models import PASSED, Version, VersionStatus
from tournaments.teams import owners

MOST_EARLIER = 1000  # versions, of which the newest are kept
EVALUATOR = 0  # stands for the game's evaluator, in place of a version's id


class Inputs(msgspec.Struct, frozen=True):
    # The ids of versions
    entrants: list[int] = []
    house: list[int] = []
    references: list[int] = []
    earlier: list[int] = []

    handouts: list[int] = []
    terms: str = ""  # all that bears on the bots' choices; empty if the game cannot be played

    @classmethod
    def of(cls, report: Report) -> Self:
        return msgspec.convert(report.inputs, cls)

    @property
    def players(self) -> list[int]:
        """The versions that are given positions, with the entrants first."""
        return [*self.entrants, *self.house, *self.references] if self.terms else []


def current_inputs(tournament: Tournament) -> Inputs:
    versions = with_source().filter(bot__game=tournament.game)
    of_house = versions.filter(bot__owner__username=HOUSE).exclude(status=VersionStatus.REJECTED)
    references = of_house.filter(bot__is_reference=True, status=VersionStatus.ACTIVE)
    of_people = versions.exclude(bot__owner__username=HOUSE)
    entered = [one.version_id for one in _entrants(tournament) if one.version_id]
    house = _newest_of_each_bot(of_house.filter(bot__is_reference=False))
    known = known_game(tournament.game)
    can_play = house and not known.why_unavailable(None, tournament.table_size)
    terms = [known.digest, tournament.table_size, tournament.move_ms, tournament.reserve_ms]
    return Inputs(
        _ids(of_people.filter(pk__in=entered)),
        house,
        _ids(references),
        _earlier(tournament, of_people.exclude(pk__in=entered)),
        list(Handout.objects.order_by("pk").values_list("pk", flat=True)),
        " ".join(map(str, [*terms, tournament.memory_mb])) if can_play else "",
    )


def with_source() -> QuerySet[Version]:
    """The versions whose source is not deleted, alone or with its account or space."""
    gone = Q(status=VersionStatus.DELETED) | Q(bot__owner__username__startswith=DELETED)
    return Version.objects.exclude(gone).filter(bot__space__erasing=False)


@everywhere()
def people_by_version(ids: Iterable[int]) -> dict[int, frozenset[int]]:
    """The owner and a team's members, for those of these versions that still have their source."""
    versions = with_source().filter(pk__in=ids).select_related("bot__owner").defer("log", "reason")
    owner_of = {version.pk: version.bot.owner for version in versions}
    people = owners.people_of(set(owner_of.values()))
    return {
        pk: frozenset(each.pk for each in [owner, *people[owner]]) for pk, owner in owner_of.items()
    }


def _entrants(tournament: Tournament) -> Iterable[Entrant]:
    return gather(tournament).entrants if tournament.awaits_start else tournament.entrants.all()


def _earlier(tournament: Tournament, versions: QuerySet[Version]) -> list[int]:
    """What played in the space's earlier tournaments, and the bots of its earlier years."""
    space, years = current_space(), list(_earlier_years(current_space()))
    before = Q(entries__tournament__started_at__isnull=False)
    if tournament.started_at:
        before = Q(entries__tournament__started_at__lt=tournament.started_at)
    with everywhere():
        played = _ids(versions.filter(before, bot__space__in=[space, *years]))
        last = _newest_of_each_bot(versions.filter(bot__space__in=years, status__in=PASSED))
    return sorted({*played, *last})[-MOST_EARLIER:]


def _earlier_years(space: Space) -> Iterator[Space]:
    while space.copied_from:
        space = space.copied_from
        yield space


def _newest_of_each_bot(versions: QuerySet[Version]) -> list[int]:
    return sorted(newest for _, newest in versions.values_list("bot").annotate(Max("pk")))


def _ids(versions: QuerySet[Version]) -> list[int]:
    return sorted(set(versions.values_list("pk", flat=True)))
