"""A space's ladders as engine.scheduling takes them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import timedelta

from django.db.models import F
from django.db.models.functions import Now

from engine.rating.matchmaking import Candidate
from engine.scheduling.planner import Field, wants_matches
from tournaments.games.models import KnownGame
from tournaments.jobs.queues import Queue
from tournaments.jobs.routing import AnyNeed, Need, RulesNeed, WorkingHosts
from tournaments.ladders.models import Ladder, LadderStatus
from tournaments.ladders.models.ladder import main_ladders
from tournaments.ladders.paces import pace_of
from tournaments.matches.models import Match, Seat
from tournaments.players.names import HOUSE
from tournaments.spaces.current import current_space

REST = timedelta(minutes=15)


class AwakeLadder:
    """A ladder that may want matches, with the versions that play on it."""

    def __init__(
        self, ladder: Ladder, game: KnownGame | None, hosts: WorkingHosts, *, is_main: bool
    ):
        self.ladder = ladder
        self._hosts = hosts
        self._rules: list[AnyNeed] = [RulesNeed.of(game)] if game else []
        self.versions: dict[int, int] = {}  # by original
        self._needs: dict[int, Need] = {}
        pending, self._booked_games = _pending_games(ladder)
        candidates = self._read_candidates(pending)
        final_games = ladder.final_games - ladder.final_played - self._booked_games
        only_house = all(candidate.owner is None for candidate in candidates)
        if only_house and not (current_space().is_first or ladder.in_final):
            candidates = []  # a space in which nobody plays costs nothing
        self._whole_field = Field(
            ladder.pk,
            candidates,
            ladder.table_size,
            ladder.deals,
            ladder.anchor_id(),
            is_main=is_main,
            by_points=ladder.stretch is not None,
            final_games=final_games if ladder.in_final else None,
        )

    def field(self, resting: Collection[int]) -> Field:
        """Those that can play now. The `resting` get no seat, unless they are the house's."""
        ready = [
            candidate
            for candidate in self._whole_field.candidates
            if self.can_run([candidate.id])
            and (candidate.owner is None or self.versions[candidate.id] not in resting)
        ]
        return self._whole_field._replace(candidates=ready)

    def can_run(self, originals: Sequence[int]) -> bool:
        return self._hosts.can_run([*self._rules, *(self._needs[each] for each in originals)])

    def is_settled(self) -> bool:
        """One that only waits for a host with its languages, or for a rest to end, is not."""
        is_quiet = self.ladder.is_fitted and not self._booked_games
        return is_quiet and not wants_matches(self._whole_field)

    def _read_candidates(self, pending: Counter[int]) -> list[Candidate]:
        ladder, candidates = self.ladder, {}
        rows = ladder.ratings.playing().values_list(
            *("original", "version", "version__bot__owner", "version__bot__owner__username"),
            *("elo", "error", "margin", "games", "imprecise", "games_to_confirm"),
            *("pace", "version__timing", "previous__elo"),
            *("version__language", "version__source__libraries", "version__source__build_failures"),
        )
        for original, version, owner, name, *figures in rows.order_by("pk"):
            elo, error, margin, games, imprecise, games_to_confirm, *more = figures
            pace, timing, previous_elo, *need = more
            self.versions[original], self._needs[original] = version, Need.of(*need)
            start_seconds, game_seconds = pace_of(timing, pace, ladder, ladder.table_size)
            candidates[original] = Candidate(
                original,
                None if name == HOUSE else owner,
                elo,
                error,
                margin,
                games,
                imprecise,
                pending=pending[original],
                games_to_confirm=games_to_confirm,
                start_seconds=start_seconds,
                game_seconds=game_seconds,
                previous_elo=previous_elo,
            )
        return list(candidates.values())


def awake_ladders(hosts: WorkingHosts) -> Iterator[AwakeLadder]:
    """The current space's ladders that can play and are not settled."""
    space = current_space()
    known, failing = KnownGame.objects.in_bulk(), set(Ladder.objects.failing())
    ladders = Ladder.objects.exclude(status=LadderStatus.CLOSED).main_first()
    playable = [ladder for ladder in ladders if not ladder.is_closed_by(known.get(ladder.game))]
    main = main_ladders(playable)
    for ladder in ladders:
        if ladder.is_idle or ladder.status == LadderStatus.PAUSED:
            continue
        if space.is_archived or not space.offers(ladder.game):
            continue
        is_stopped = ladder not in playable or ladder in failing
        if is_stopped and (ladder.has_final_games_left or not ladder.in_final):
            continue  # it stays awake, to go on as soon as it can
        yield AwakeLadder(ladder, known.get(ladder.game), hosts, is_main=ladder in main)


def resting_versions() -> defaultdict[int, set[int]]:
    """By ladder, the versions of matches that lately fitted in no host's memory.

    Having no result, they would otherwise be chosen again and again.
    """
    lately = Match.objects.too_large().filter(queue=Queue.LADDERS, due_at__gt=Now() - REST)
    resting = defaultdict(set)
    for ladder, version in lately.values_list("ladder", "seats__version"):
        resting[ladder].add(version)
    return resting


def _pending_games(ladder: Ladder) -> tuple[Counter[int], int]:
    """The games of its matches that are waiting or running: by original, and in all."""
    under_way = Match.with_held.released().filter(queue=Queue.LADDERS)
    seats = Seat.with_held.filter(
        match__in=under_way.values("pk"), version__ratings__ladder=F("match__ladder")
    )
    rows = seats.order_by().values_list(
        "match__ladder", "match", "match__deals", "version__ratings__original"
    )
    pending, games = Counter[int](), {}
    for its_ladder, match, deals, original in set(rows):
        if its_ladder == ladder.pk:
            games[match] = deals * ladder.table_size
            pending[original] += games[match]
    return pending, sum(games.values())
