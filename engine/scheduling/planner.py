"""Choosing the next matches of one space, from its ladders and its players' challenges."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from engine.rating.active_versions import Floats
from engine.rating.matchmaking import Candidate, Matchmaker, can_fill_a_table
from engine.scheduling.costs import Pace, deals_for, match_seconds
from engine.scheduling.shares import (
    HEAVY_USE,
    HOUSE,
    PLAYERS,
    Weight,
    challenges_at_once,
    heavy_user,
)

JITTER = 0.02  # varies the leads when many have about the same claim


class Field(NamedTuple):
    """A ladder that may want matches."""

    ladder: int
    candidates: Sequence[Candidate]
    table_size: int
    deals: int  # of a match at the most
    anchor: int | None
    is_main: bool = True
    by_points: bool = False
    final_games: int | None = None  # in a final: those that it may still schedule


class Challenge(NamedTuple):
    """A challenge that waits for its turn."""

    match: int
    payer: int
    seconds: float


class LadderMatch(NamedTuple):
    ladder: int
    versions: tuple[int, ...]  # in seat order
    deals: int
    payer: int
    seconds: float  # that it is expected to take


def plan(
    fields: Iterable[Field],
    used: Mapping[int, float],
    rng: Random,
    challenges: Sequence[Challenge] = (),
    *,
    challenging: Mapping[int, int] | None = None,
    workers: int = 1,
) -> Iterator[LadderMatch | Challenge]:
    """The matches to play, in order, each counted as under way once it is given.

    It ends when nothing more is wanted. `used` is each payer's recent time, with their matches
    under way. `challenges` are oldest first. `challenging` counts each player's challenges under
    way, and has a 0 for one whose last ended less than its own length ago.
    """
    used = defaultdict(float, used)
    ladders = [
        _Ladder(field, used, rng)
        for field in fields
        if can_fill_a_table(field.candidates, field.table_size)
    ]
    waiting = _Challenges(challenges, challenging or {}, challenges_at_once(workers), used)
    sources: list[_Challenges | _Ladder] = [waiting, *ladders]
    while True:
        heavy = heavy_user(used, sum(used.values()))
        claims = [(claim, each) for each in sources if (claim := each.first(heavy))]
        if not claims:
            return
        (_, index), source = min(claims, key=lambda pair: pair[0])
        match = source.take(index)
        used[match.payer] += match.seconds
        for ladder in ladders:
            ladder.charge(match.payer, match.seconds)
        yield match


def wants_matches(field: Field) -> bool:
    return next(plan([field], {}, Random(0)), None) is not None


class _Claim(NamedTuple):
    place: float
    key: int  # by which its source knows it


class _Challenges:
    """Each player's challenges, of which only one that follows a pause is urgent."""

    def __init__(
        self,
        challenges: Sequence[Challenge],
        challenging: Mapping[int, int],
        at_once: int,
        used: Mapping[int, float],
    ):
        self._by_payer = defaultdict(list)
        for challenge in challenges:
            self._by_payer[challenge.payer].append(challenge)
        self._challenging = Counter(challenging)
        self._at_once = at_once
        self._used = used

    def first(self, heavy: int | None) -> _Claim | None:
        claims = (
            _Claim(PLAYERS.place(self._used[payer], self._weight(payer, heavy)), payer)
            for payer, own in self._by_payer.items()
            if own and self._challenging[payer] < self._at_once
        )
        return min(claims, key=lambda claim: claim.place, default=None)

    def take(self, payer: int) -> Challenge:
        self._challenging[payer] += 1
        return self._by_payer[payer].pop(0)

    def _weight(self, payer: int, heavy: int | None) -> float:
        is_urgent = payer not in self._challenging and payer != heavy
        return Weight.CHALLENGE if is_urgent else Weight.REFINING


class _Ladder:
    """The claims of a ladder's versions to lead its next table."""

    def __init__(self, field: Field, used: Mapping[int, float], rng: Random):
        self._field = field
        self._games_left = field.final_games
        self._rng = rng
        self._chance = np.random.default_rng(rng.getrandbits(64))
        self._matchmaker = Matchmaker(
            field.candidates,
            table_size=field.table_size,
            games_per_match=field.deals * field.table_size,
            anchor=field.anchor,
            chance=self._chance,
            by_points=field.by_points,
        )
        self._active = active = self._matchmaker.active
        # In a final, a slow bot has the same right to its place as a quick one.
        self._in_final = field.final_games is not None
        self._payers = np.where(active.house | self._in_final, HOUSE, active.owner)
        self._used = np.array([used.get(payer, 0.0) for payer in self._payers.tolist()], float)
        self._weights = self._weigh()

    def first(self, heavy: int | None) -> _Claim | None:
        (wanting,) = self._weights.nonzero()
        if not len(wanting) or (self._games_left is not None and self._games_left <= 0):
            return None
        weights = self._weights * np.where(self._payers == heavy, HEAVY_USE, 1)
        places = PLAYERS.place(self._used[wanting], weights[wanting])
        return _Claim(places.min(), int(wanting[places.argmin()]))

    def take(self, lead: int) -> LadderMatch:
        active, seats = self._active, self._field.table_size
        table = self._matchmaker.table(lead)
        paces = [Pace(active.start_seconds[each], active.game_seconds[each]) for each in table]
        is_first = bool((active.untried() & ~active.house)[table].any()) and not self._in_final
        deals = deals_for(paces, self._field.deals, is_first=is_first)
        if self._games_left is not None:
            deals = min(deals, -(-self._games_left // seats))
            self._games_left -= deals * seats
        active.book(table, deals * seats)
        self._weights = self._weigh()
        self._rng.shuffle(table)
        versions = tuple(active.ids[place] for place in table)
        seconds = float(match_seconds(paces, deals))
        return LadderMatch(self._field.ladder, versions, deals, int(self._payers[lead]), seconds)

    def charge(self, payer: int, seconds: float) -> None:
        self._used[self._payers == payer] += seconds

    def _weigh(self) -> Floats:
        """By version, the weight of its claim. It is 0 for one that needs no games."""
        active = self._active
        new, needs_games = active.new(), active.needs_games()
        need = np.where(needs_games & ~new, active.need(), 0)
        refining = need / need.max() if need.any() else need
        if self._in_final:
            weights = Weight.AWAITED * np.where(new, 1, refining / 2)
        else:
            first, rank, refine = _MAIN if self._field.is_main else _OTHER
            waiting = np.where(active.untried(), first, rank)
            weights = np.where(new, np.where(active.house, Weight.HOUSE_RANK, waiting), 0)
            weights = weights + refine * refining
        # Among equal claims, such as those of one payer, the least known version leads.
        doubt = np.where(new, active.variance / active.variance.max(), 0)
        varied: Floats = weights * (1 + JITTER * (self._chance.random(len(new)) + 5 * doubt))
        return varied


_MAIN = Weight.FIRST_MATCH, Weight.AWAITED, Weight.REFINING
_OTHER = Weight.OTHER_FIRST_MATCH, Weight.OTHER_RANK, Weight.OTHER_REFINING
