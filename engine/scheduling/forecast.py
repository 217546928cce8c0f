"""Running the planner's rules forward, to tell when each waiting version will have its rank.

It plays no single matches. In steps of growing length, the workers' time goes to the players who
stand first in line, as shares.py would give it out, and buys games for them and their rivals.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import median

from engine.rating.scale import expected_score
from engine.scheduling.costs import CHEAP_SECONDS, Pace, deals_for, match_seconds
from engine.scheduling.needs import Board, Need, RankNeeds, errors_to_settle
from engine.scheduling.shares import HEAVY_USE, PLAYERS, Weight, heavy_user

FIT_SECONDS = 3  # from a result to the fit that follows it
RECENT_UPLOADS = 3 * 3600  # seconds, within which a board lists its uploads
STEP = 0.15  # of the time that has passed
MOST_FIRST_STEPS = 1000  # the first step is at least one such part of all the work
MOST_FOLLOWED = 50  # waiting players. In a larger crowd, each stands for several like them.
LEAST_EVENNESS = 1e-9
# These are fitted to simulated classes, other than those that the benchmark judges.
USUAL_REFINING = 0.4 * Weight.REFINING.value  # all of it is for the order that is most in doubt
RANKED_RIVALS = 10  # that are as likely to get a seat as a waiting version is
SLOW_RIVAL_POWER = 2.0  # a slow version's chance of a seat falls by this power of a game's cost
UPLOAD_PAUSE = 600.0  # seconds. Uploads are taken to have come over at least this long.
UPLOADS_GO_ON = 1.5  # times as long as they have come
UNLIKELY_UPLOADS = 0.4  # while fewer are expected, there will most likely be none

Key = tuple[int, int]  # a ladder and a version


@dataclass(slots=True, eq=False)
class _Claim:
    """A version that waits for a rank."""

    board: int  # its place among the boards
    weight: float
    games: float  # that it has yet to play
    game_seconds: float  # in its own turns
    appeal: float  # as another's rival, where 1 is usual
    keys: list[Key] = field(default_factory=list)  # of the versions that it stands for


@dataclass(slots=True, eq=False)
class _Payer:
    """`count` players who are alike. It is a fraction for uploads that are only expected."""

    used: float
    claims: list[_Claim]
    count: float = 1
    refines: bool = True

    def weight(self) -> float:
        if self.claims:
            return max([claim.weight for claim in self.claims])
        return self.refines * USUAL_REFINING

    def work(self) -> float:
        return sum(claim.games * claim.game_seconds for claim in self.claims)


class Forecast:
    """When a space's waiting versions get their ranks, and how long the line is until then.

    `workers` is how many the space can count on, which need not be a whole number.
    """

    def __init__(self, boards: Iterable[Board], used: Mapping[int, float], workers: float):
        self.waits: dict[Key, float] = {}  # in seconds
        self._levels: list[tuple[float, float]] = []  # until when, and the place that is served
        self._boards = [board for board in boards if board.standings]
        self._workers = workers
        self._needs = list(map(RankNeeds, self._boards))
        self._paces = [board.usual_pace() for board in self._boards]
        self._rivals = list(map(_rival_pace, self._boards, self._paces))
        self._payers = self._payers_now(used)
        self._used_in_all = sum(used.values())
        self._usual_used = self._used_in_all / max(len(used), len(self._payers), 1)
        self._ranked = [
            float(len(board.standings) - len(needs.by_version))
            for board, needs in zip(self._boards, self._needs, strict=True)
        ]
        self._run()

    def turn_at(self, after: float, used: float, weight: float) -> float:
        """When a claim of this weight is first in line, if its payer has `used` at time `after`."""
        began = 0.0
        for until, level in self._levels:
            # The time at which what it has used has faded enough.
            allowed = level * weight - PLAYERS.grace
            fading = math.log2(max(used / allowed, 1)) if allowed > 0 else math.inf
            if (turn := max(began, after + fading * PLAYERS.half_life)) <= until:
                return turn
            began = until
        return max(began, after)

    def _payers_now(self, used: Mapping[int, float]) -> list[_Payer]:
        payers: dict[int, _Payer] = {}
        for place, board in enumerate(self._boards):
            needs = self._needs[place].by_version
            for each, settled in errors_to_settle(board.standings).items():
                if each.owner is not None:
                    new = _Payer(used.get(each.owner, 0), [], refines=False)
                    payer = payers.setdefault(each.owner, new)
                    payer.refines |= each.error > settled
                    if each.id in needs:
                        payer.claims.append(self._claim(place, needs[each.id], each.pace))
                        payer.claims[-1].keys.append((board.ladder, each.id))
        waiting = [payer for payer in payers.values() if payer.claims]
        return [*_grouped(waiting), *(each for each in payers.values() if not each.claims)]

    def _claim(self, place: int, need: Need, pace: Pace, share: float = 1) -> _Claim:
        board, rival = self._boards[place], self._rivals[place]
        weight = Weight.AWAITED if board.is_main else Weight.OTHER_RANK
        seconds = board.game_seconds([pace, *[rival] * (board.table_size - 1)])
        appeal = min(_cheapness(pace, self._paces[place]), 1) * need.crowding
        return _Claim(place, weight.value, share * need.games, seconds, appeal)

    def _run(self) -> None:
        asked = [claim for payer in self._payers for claim in payer.claims]
        works = [claim.games * claim.game_seconds for claim in asked]
        least = max(min([PLAYERS.grace, *works]) / 3, sum(works) / MOST_FIRST_STEPS)
        began = now = sum(map(_first_matches_seconds, self._boards)) / self._workers
        count = sum(len(claim.keys) for claim in asked)
        while len(self.waits) < count:
            level, shares = self._share_out(max(least, STEP * (now - began) * self._workers))
            seconds = self._play(shares, now)
            self._expect_uploads(now, seconds)
            now += seconds
            self._levels.append((now, level))
        self._levels.append((math.inf, self._share_out(least)[0]))

    def _share_out(self, work: float) -> tuple[float, dict[_Payer, float]]:
        """The place in line that this work serves up to, and each payer's seconds of it."""
        counts = dict(enumerate(payer.used * (payer.count == 1) for payer in self._payers))
        heavy = heavy_user(counts, self._used_in_all)
        line = []
        for number, payer in enumerate(self._payers):
            if weight := payer.weight() * (HEAVY_USE if number == heavy else 1):
                line.append((PLAYERS.place(payer.used, weight), number, weight, payer))
        level, weights, served = math.inf, 0.0, []
        for place, _, weight, payer in sorted(line):
            if place >= level:
                break
            work += payer.count * weight * place
            weights += payer.count * weight
            level = work / weights
            served.append((payer, place, weight))
        return level, {payer: (level - place) * weight for payer, place, weight in served}

    def _play(self, shares: Mapping[_Payer, float], now: float) -> float:
        """Play a step's games. Gives its length, without the time that ranked versions left."""
        led: dict[_Claim, float] = {}
        for payer, seconds in shares.items():
            weight = payer.weight()
            own = [claim for claim in payer.claims if claim.weight == weight]
            led |= {claim: seconds / len(own) / claim.game_seconds for claim in own}

        work = whole = sum(payer.count * seconds for payer, seconds in shares.items())
        for payer, seconds in shares.items():
            payer.used += seconds
        for payer, claim, games in list(self._games_played(led)):
            if games < claim.games:
                claim.games -= games
                continue
            part = claim.games / games
            ranked_at = now + part * whole / self._workers + FIT_SECONDS
            self.waits |= dict.fromkeys(claim.keys, ranked_at)
            payer.claims.remove(claim)
            self._ranked[claim.board] += payer.count
            unused = (1 - part) * led.get(claim, 0) * claim.game_seconds
            payer.used -= unused
            work -= payer.count * unused

        fading = PLAYERS.faded(1, work / self._workers)
        self._used_in_all = fading * (self._used_in_all + work)
        for payer in self._payers:
            payer.used *= fading
        return work / self._workers

    def _games_played(self, led: Mapping[_Claim, float]) -> Iterator[tuple[_Payer, _Claim, float]]:
        """Each waiting version plays in its own turns, and as a rival in those of the others."""
        claims = [(payer, claim) for payer in self._payers for claim in payer.claims]
        games = [0.0] * len(self._boards)
        appeals = [min(ranked, RANKED_RIVALS) for ranked in self._ranked]
        for payer, claim in claims:
            games[claim.board] += payer.count * led.get(claim, 0)
            appeals[claim.board] += payer.count * claim.appeal
        for payer, claim in claims:
            own, seats = led.get(claim, 0), self._boards[claim.board].table_size - 1
            chance = min(seats * claim.appeal / max(appeals[claim.board] - 1, seats), 1)
            yield payer, claim, own + chance * max(games[claim.board] - own, 0)

    def _expect_uploads(self, now: float, seconds: float) -> None:
        """Add the uploads of a step. They come at the recent rate at first, and then die away."""
        ages = max((board.upload_ages for board in self._boards), key=len)
        if not ages:
            return
        span = max(ages) + UPLOAD_PAUSE
        come = (-math.expm1(-at / span / UPLOADS_GO_ON) for at in (now, now + seconds))
        before, after = (max(len(ages) * UPLOADS_GO_ON * share, UNLIKELY_UPLOADS) for share in come)
        claims = [
            self._claim(place, self._needs[place].of_an_upload, self._paces[place], share)
            for place, board in enumerate(self._boards)
            if (share := len(board.upload_ages) / len(ages))
        ]
        if count := after - before:
            self._payers.append(_Payer(self._usual_used, claims, count, refines=False))


def _cheapness(pace: Pace, usual: Pace) -> float:
    """How much likelier than the usual version one with this pace is to be chosen as a rival."""
    ratio = (2 * usual.game + CHEAP_SECONDS) / (usual.game + pace.game + CHEAP_SECONDS)
    return float(ratio**SLOW_RIVAL_POWER)


def _rival_pace(board: Board, usual: Pace) -> Pace:
    """The mean pace of those who are chosen as rivals: rather the quick, and not the far off.

    At a large table, the few that are quick cannot fill all the seats.
    """
    middle, paces, chances = median(each.elo for each in board.standings), [], []
    for each in board.standings:
        score = expected_score(each.elo, middle)
        cheapness = _cheapness(each.pace, usual) ** (1 / (board.table_size - 1))
        paces.append(each.pace)
        chances.append(cheapness * max(4 * score * (1 - score), LEAST_EVENNESS))
    return Pace.mean(paces, chances)


def _first_matches_seconds(board: Board) -> float:
    """Those of a ladder that is not a main one, which go before the main one's ranks."""
    untried = sum(each.provisional and not each.games for each in board.standings)
    if board.is_main or not untried:
        return 0
    paces = [board.usual_pace()] * board.table_size
    seconds = match_seconds(paces, deals_for(paces, board.deals, is_first=True))
    return math.ceil(untried / board.table_size) * seconds


def _grouped(payers: Sequence[_Payer]) -> Iterator[_Payer]:
    """Few enough to follow. Each stands for some with the same ladders and about as much to do."""
    size = math.ceil(len(payers) / MOST_FOLLOWED)
    alike = defaultdict(list)
    for payer in sorted(payers, key=lambda each: each.used + each.work()):
        alike[tuple(claim.board for claim in payer.claims)].append(payer)
    for kind in alike.values():
        for start in range(0, len(kind), size):
            group = kind[start : start + size]
            middle = group.pop(len(group) // 2)
            middle.count += len(group)
            for other in group:
                for claim, its in zip(middle.claims, other.claims, strict=True):
                    claim.keys += its.keys
            yield middle
