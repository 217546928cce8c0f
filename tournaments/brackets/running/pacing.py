"""How long a tournament's matches and rounds should take, by its own entrants' paces."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from engine import formats
from engine.scheduling.costs import INSTANT, Pace, match_seconds
from engine.scheduling.estimates import Round, tournament_seconds
from tournaments.brackets.models import Tournament
from tournaments.ladders.paces import paces_of
from tournaments.matches.models import Match, Seat

RECENT_MATCHES = 50


class Pacing:
    def __init__(self, tournament: Tournament, entrants: Sequence[int], house: Sequence[int]):
        """`entrants` and `house` are ids of versions."""
        self._deals, self._house_seats = tournament.deals, tournament.table_size - 1
        self._paces = paces_of([*entrants, *house], tournament, tournament.table_size)
        if tournament.started_at:
            slowness = self._slowness(tournament)
            self._paces = {
                version: Pace(slowness * start, slowness * game)
                for version, (start, game) in self._paces.items()
            }
        self._entrants, self._house = self._of(entrants), self._of(house)

    def match_seconds(self, versions: Iterable[int], deals: int | None = None) -> float:
        return match_seconds(self._of(versions), self._deals if deals is None else deals)

    def rounds_seconds(self, rounds: Iterable[formats.RoundPreview], workers: float) -> float:
        """How long these rounds take, without any that may not be needed."""
        ahead = (self._round(each) for each in rounds if not each.optional)
        return tournament_seconds(ahead, workers)

    def _round(self, preview: formats.RoundPreview) -> Round:
        if not self._house:
            return Round.ahead(preview, self._entrants or [INSTANT], self._deals)
        # In a gauntlet, each entrant has a table with that round's house bot.
        rivals = [self._house[(preview.round - 1) % len(self._house)]] * self._house_seats
        return Round.of([match_seconds([own, *rivals], self._deals) for own in self._entrants])

    def _of(self, versions: Iterable[int]) -> list[Pace]:
        return [self._paces.get(version, INSTANT) for version in versions]

    def _slowness(self, tournament: Tournament) -> float:
        """How many times longer its last matches took than the paces say."""
        played = Match.with_held.filter(tournament=tournament, seconds__gt=0).order_by("-pk")
        recent = {
            pk: (deals, seconds)
            for pk, deals, seconds in played.values_list("pk", "deals", "seconds")[:RECENT_MATCHES]
        }
        seated = defaultdict(list)
        for pk, version in Seat.with_held.filter(match__in=recent).values_list("match", "version"):
            seated[pk].append(version)
        expected = sum(match_seconds(self._of(seated[pk]), recent[pk][0]) for pk in recent)
        return sum(seconds for _, seconds in recent.values()) / expected if recent else 1
