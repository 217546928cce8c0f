"""Checking that the games of a match are all there, and are the ones that its seed deals."""

from arena_game import GAMES, RulesError
from engine.formats import Result, TournamentTable, extra_deals
from engine.luck.stored import MatchLuck
from engine.records import GameRecord, RecordError
from engine.referee import seeds as match_seeds
from engine.referee.filling import FILLER, spare_seats
from engine.referee.seating import contenders_for, seated
from engine.scoring import Finish, Finishes

from .history import Opening
from .luck import LuckCheck
from .scoring import finishes_in_table_order, first_scores, luck_in_table_order
from .seeds import match_seed, seating


class MatchCheck:
    """Takes a match's records one at a time, and keeps how they ended. It raises RulesError."""

    def __init__(self, opening: Opening, table: TournamentTable, luck: MatchLuck | None) -> None:
        self._opening = opening
        self._table = table
        self._seed = match_seed(opening.seed, table)
        self._seating = seating(opening.seed, table)
        names = [opening.entrants[seed - 1].name for seed in table.entrants]
        names += [opening.house[index].name for index in table.house]
        sizes = GAMES[opening.game].table_sizes if opening.game in GAMES else ()
        self._names = [names[place] for place in self._seating]  # by contender
        self._names += [f"house:{FILLER}"] * spare_seats(len(names), sizes)
        self._games: dict[tuple[int, int], list[Finish]] = {}  # by deal and leg
        self._varies_order: bool | None = None  # as the first record has it
        self._stated_luck = luck
        self._luck: LuckCheck | None = None
        if table.is_adjusted_in(opening.setup):
            self._luck = LuckCheck(GAMES[opening.game], len(self._names), luck)
        elif luck:
            raise RecordError("No luck is taken out at this table.")

    @property
    def unchecked(self) -> str | None:
        """Why the match's luck is taken on trust, if it is."""
        return self._luck.unchecked if self._luck else None

    def add(self, record: GameRecord) -> None:
        """Check one game of the match. The caller has checked the record against the rules."""
        seats = len(self._names)
        if (record.game, record.players) != (self._opening.game, seats):
            raise RecordError(f"This table plays {self._opening.game} at {seats} seats.")
        if record.deal is None or record.leg is None or record.leg >= seats:
            raise RecordError("The game has no deal and leg of this match.")
        if (record.deal, record.leg) in self._games:
            raise RecordError(f"The match has deal {record.deal}, leg {record.leg} twice.")
        self._check_contenders(record.contenders, contenders_for(seats, record.deal, record.leg))
        due = seated(self._names, record)
        if record.bots != due:
            raise RecordError(f"The seats of this leg belong to {due!r:.300}.")
        _check_chance(record, self._seed, record.deal)
        bounds = GAMES[record.game].points_at(seats)
        self._games[record.deal, record.leg] = finishes_in_table_order(
            record, self._seating, bounds
        )
        if self._luck:
            self._luck.add(record)

    def result(self) -> Result:
        """The match's result. It must have exactly the extra deals that a tie called for."""
        regular = deals = self._opening.deals
        while True:
            result = Result.of(self._first_deals(deals))
            more = extra_deals(result, advance=self._table.advance, regular_deals=regular)
            if not more:
                break
            deals += more
        if deals * len(self._names) < len(self._games):
            raise RecordError(f"The match was over after {deals} deals, but has further games.")
        if self._luck is None:
            return result
        luck = luck_in_table_order(self._luck.checked(deals), self._seating)
        return Result.of(self._first_deals(deals), luck)

    def deal_scores(self) -> list[float]:
        """The first entrant's score in each deal, once `result` has found nothing wrong."""
        luck = luck_in_table_order(self._stated_luck, self._seating)
        return first_scores(self._first_deals(self._opening.deals), luck)

    def _check_contenders(self, stated: list[int] | None, due: list[int]) -> None:
        """Check who sat where.

        Records of an older release do not say, as all its deals had one order.
        """
        if self._varies_order is None:
            self._varies_order = stated is not None
        if stated != (due if self._varies_order else None):
            raise RecordError("The contenders are not in the order that is due in this game.")

    def _first_deals(self, deals: int) -> Finishes:
        legs = range(len(self._names))
        try:
            return [[self._games[deal, leg] for leg in legs] for deal in range(deals)]
        except KeyError as error:
            deal, leg = error.args[0]
            raise RecordError(f"The match lacks a right game for deal {deal}, leg {leg}.") from None


def _check_chance(record: GameRecord, seed: bytes, deal: int) -> None:
    """Check the game's chance, and the referee's moves for a faulted seat, against the seed."""
    state = GAMES[record.game].deal(record.players, match_seeds.deal_seed(seed, deal))
    faulted_at = {fault.seat: fault.at for fault in record.faults or ()}
    stand_ins = {seat: match_seeds.stand_in(seed, deal, seat) for seat in faulted_at}
    not_dealt = RecordError(f"The chance is not what the seed gives for deal {deal}.")
    for index, action in enumerate(record.actions):
        legal, seat = state.legal_actions(), state.seat
        is_chosen_for = len(legal) > 1 and index >= faulted_at.get(seat, index + 1)
        try:
            state.apply(action)
        except RulesError:
            raise not_dealt from None
        if is_chosen_for and stand_ins[seat].choice(legal) != action:
            raise RecordError(f"actions[{index}] is not the referee's move for a faulted seat.")
    if state.chance != record.chance:
        raise not_dealt
