"""How long the current space's ranks, finals and matches will take, in seconds."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import timedelta
from functools import cached_property
from statistics import median
from typing import NamedTuple

from django.db.models import Count, Max, Q, QuerySet, Sum, Window
from django.db.models.functions import RowNumber
from django.utils import timezone

from arena_game import GAMES
from arena_game.folders import WEIGHTS
from engine.scheduling import estimates
from engine.scheduling.costs import SLOW_SEAT, seconds_left
from engine.scheduling.estimates import Challenger, Round
from engine.scheduling.forecast import RECENT_UPLOADS, Forecast
from engine.scheduling.needs import Board, Standing
from engine.scheduling.shares import HOUSE as HOUSE_PAYER
from engine.scheduling.shares import workers_for
from tournaments.games.known import known_games
from tournaments.jobs import shares
from tournaments.jobs.models import JobStatus
from tournaments.jobs.queues import Queue
from tournaments.jobs.routing import WorkingHosts
from tournaments.ladders.lifecycle import final_size
from tournaments.ladders.models import Ladder, LadderStatus, Rating
from tournaments.ladders.models.ladder import main_ladders
from tournaments.ladders.paces import pace_of
from tournaments.ladders.workload import Workload, resting_challengers
from tournaments.matches.models import Match
from tournaments.players.names import HOUSE
from tournaments.spaces.current import current_space

MOST_WAITING = 2_000  # versions; any later ones get no estimate
RANKED_SAMPLE = 100  # of each ladder


class _Playing(NamedTuple):
    """What is left of a tournament."""

    round: Round
    later_seconds: float


class Outlook:
    """Each estimate reads only what it needs, and that only once."""

    @cached_property
    def workers(self) -> float:
        """The space's share of them, while somebody in it is waiting."""
        others = shares.demand()
        others.pop(current_space().pk, None)
        return workers_for(max(WorkingHosts().matches_at_once, 1), others.values())

    def seconds_to_rank(self, rating: Rating) -> float | None:
        """None unless it is a player's, is provisional, and its ladder is playing."""
        if rating.status != "provisional" or rating.ladder.status != LadderStatus.OPEN:
            return None
        seconds = self._forecast.waits.get((rating.ladder_id, rating.original_id))
        return seconds and round(self._tournaments_seconds + seconds)

    def final_seconds(self, ladder: Ladder) -> float | None:
        """What is left of its final, while that is being played."""
        if not ladder.has_final_games_left or ladder.why_stopped:
            return None
        return self._final(ladder, lambda _: ladder.final_games - ladder.final_played)

    def closing_seconds(self, ladder: Ladder, games: int) -> float:
        """What a final of this many games for each bot would take."""
        return self._final(ladder, lambda finalists: final_size(ladder, finalists, games))

    def tournament_seconds(self, tournament_id: int) -> float | None:
        """None while it has no match to play. Tournaments that run side by side take turns."""
        if tournament_id not in self._tournaments:
            return None
        own = self._alone(self._tournaments[tournament_id])
        return sum(min(self._alone(each), own) for each in self._tournaments.values())

    def match_seconds(self, match: Match) -> float | None:
        """Until a match ends, if it is a challenge or its turn has come."""
        if not match.is_under_way or match.expected_seconds is None:
            return None
        workload = Workload()
        left = {each.pk: each.seconds_left(timezone.now()) for each in workload.bookings}
        if match.released_at:
            return left.get(match.pk)  # none if no host can run it
        if match.queue != Queue.CHALLENGES:
            return None
        payer = match.payer or HOUSE_PAYER
        own = Match.with_held.under_way().filter(queue=match.queue, payer=match.payer)
        earlier = own.filter(pk__lt=match.pk).order_by("pk").values_list("pk", "expected_seconds")
        challenger = Challenger(
            waiting=[
                *(each or 0 for pk, each in earlier if pk not in left),
                match.expected_seconds,
            ],
            running=[(each or 0, left[pk]) for pk, each in earlier if pk in left],
            used=self._used[payer],
            rests_for=resting_challengers().get(payer, 0),
        )
        free_in = min((left[each.pk] for each in workload.running), default=0)
        return self._tournaments_seconds + estimates.challenge_seconds(
            challenger, self._forecast, self.workers, 0 if workload.free_workers else free_in
        )

    def _final(self, ladder: Ladder, games_for: Callable[[int], int]) -> float:
        finalists = _standings(ladder.ratings.playing(), {ladder.pk: ladder})[ladder.pk]
        board, games = _board(ladder, finalists, is_main=True), games_for(len(finalists))
        seconds = estimates.final_seconds(board, games, self.workers, has_begun=ladder.in_final)
        return self._tournaments_seconds + seconds

    @cached_property
    def _used(self) -> defaultdict[int, float]:
        return shares.used_by_players()

    @cached_property
    def _ladders(self) -> dict[int, tuple[Ladder, bool]]:
        """Those that are open and want matches, each with whether it is its game's main one."""
        known, space = known_games(), current_space()
        ladders = [
            ladder
            for ladder in Ladder.objects.before_final().main_first()
            if space.offers(ladder.game) and not ladder.is_closed_by(known.get(ladder.game))
        ]
        main = main_ladders(ladders)
        return {
            ladder.pk: (ladder, ladder in main)
            for ladder in ladders
            if ladder.status == LadderStatus.OPEN and not (ladder.is_idle or space.is_archived)
        }

    @cached_property
    def _forecast(self) -> Forecast:
        ladders = {pk: ladder for pk, (ladder, _) in self._ladders.items()}
        ratings = Rating.objects.playing().filter(ladder__in=list(ladders))
        is_waiting = Q(imprecise=True) | Q(games_to_confirm__gt=0)
        waiting = _standings(ratings.filter(is_waiting).order_by("pk")[:MOST_WAITING], ladders)
        newest = ratings.exclude(is_waiting).annotate(
            number=Window(RowNumber(), partition_by="ladder", order_by="-pk")
        )
        sample = Rating.objects.filter(pk__in=newest.filter(number__lte=RANKED_SAMPLE).values("pk"))
        ranked = _standings(sample, ladders)
        ages = _upload_ages(list(ladders))
        boards = [
            _board(ladder, waiting[pk] + ranked[pk], is_main)._replace(upload_ages=ages[pk])
            for pk, (ladder, is_main) in self._ladders.items()
        ]
        return Forecast(boards, self._used, self.workers)

    @cached_property
    def _tournaments(self) -> dict[int, _Playing]:
        matches = Match.with_held.under_way().filter(queue=Queue.TOURNAMENTS)
        columns = ["tournament", "tournament__later_seconds"]
        waiting = matches.filter(status=JobStatus.WAITING).order_by().values_list(*columns)
        rounds = waiting.annotate(
            count=Count("pk"),
            total=Sum("expected_seconds", default=0),
            longest=Max("expected_seconds", default=0),
        )
        playing = {pk: _Playing(Round(*sums), later) for pk, later, *sums in rounds}
        running = matches.filter(status=JobStatus.RUNNING)
        for pk, later, seconds, began in running.values_list(
            *columns, "expected_seconds", "released_at"
        ):
            elapsed = (timezone.now() - began).total_seconds() if began else 0
            left = seconds_left(seconds or 0, elapsed)
            count, total, longest = playing[pk].round if pk in playing else Round.of([])
            playing[pk] = _Playing(Round(count + 1, total + left, max(longest, left)), later)
        return playing

    @property
    def _tournaments_seconds(self) -> float:
        """Until the space's tournaments, which go before all else, have ended."""
        return sum(map(self._alone, self._tournaments.values()))

    def _alone(self, playing: _Playing) -> float:
        this_round = estimates.tournament_seconds([playing.round], self.workers)
        return this_round + playing.later_seconds / self.workers


def note_waits(ratings: Iterable[Rating]) -> None:
    """Set each rating's `seconds_to_rank`. It makes no query unless one is provisional."""
    outlook = Outlook()
    for rating in ratings:
        rating.seconds_to_rank = outlook.seconds_to_rank(rating)


def _standings(
    ratings: QuerySet[Rating], ladders: dict[int, Ladder]
) -> defaultdict[int, list[Standing]]:
    """By ladder, with one for all copies of a version."""
    rows = ratings.values_list(
        *("ladder", "original", "version__bot__owner", "version__bot__owner__username"),
        *("version__timing", "pace", "previous__elo"),
        *("elo", "error", "games", "imprecise", "games_to_confirm"),
    )
    standings = defaultdict(list)
    for row in {row[:2]: row for row in rows}.values():
        pk, original, owner, name, timing, pace, previous_elo, *figures = row
        elo, error, games, imprecise, to_confirm = figures
        own_pace = pace_of(timing, pace, ladders[pk], ladders[pk].table_size)
        player = None if name == HOUSE else owner
        standings[pk].append(
            Standing(
                original, player, elo, error, games, imprecise, to_confirm, own_pace, previous_elo
            )
        )
    return standings


def _upload_ages(ladders: list[int]) -> defaultdict[int, list[float]]:
    """By ladder, the seconds since each recent upload that replaced a version."""
    now, ages = timezone.now(), defaultdict(list)
    recent = Rating.objects.filter(
        ladder__in=ladders,
        previous__isnull=False,
        version__created_at__gt=now - timedelta(seconds=RECENT_UPLOADS),
    )
    for pk, uploaded_at in recent.values_list("ladder", "version__created_at"):
        ages[pk].append(max((now - uploaded_at).total_seconds(), 0))
    return ages


def _board(ladder: Ladder, standings: list[Standing], is_main: bool) -> Board:
    has_evaluator = ladder.game in GAMES and (GAMES[ladder.game].folder / WEIGHTS).is_file()
    is_slow = bool(standings) and median(each.pace.game for each in standings) >= SLOW_SEAT
    is_adjusted = has_evaluator and is_slow
    return Board(ladder.pk, standings, ladder.table_size, ladder.deals, is_main, is_adjusted)
