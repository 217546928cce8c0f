"""The networks' inputs. Most say who can answer what, as that decides who picks up the pile."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from engine.luck.features import Floats, Ints, Positions

from ..rules.cards import SORT_ORDER
from ..rules.state import GANG_SIZE, ROW_SIZE
from .habits import SKIPPED
from .positions import ANT, KINDS, MONGOOSE, MONKEY, TIGER
from .unpacking import ANSWERS, FITS, Unpacked, total

HARD_TOPS = slice(SORT_ORDER["3"], TIGER)  # the animals that can stop a seat, apart from its ants
# [card, group]: ants, low cards, fair cards, tens, and the cards that stop nearly anything.
GROUPS = np.eye(5, dtype=np.float32)[[0, 1, 1, 1, 1, 1, 2, 1, 2, 3, 4, 4]]


def two_seat_features(packed: Positions) -> Floats:
    """[position, 1, feature]: the whole position, from the mover's side."""
    table = Table(packed, 2)
    found = joined(table.in_common(), table.movers_choices(), *table.seats_in_full())
    return found.T[:, None]


def features_by_seat(packed: Positions, players: int) -> Floats:
    """[position, seat, feature]: the seat in full, its neighbours in brief, and what all share."""
    table = Table(packed, players)
    brief, playing = table.seats_in_brief(), table.is_playing[:, None].astype(np.float32)
    rivals_left = playing.sum(axis=0) - playing
    rivals = ((brief * playing).sum(axis=0) - brief * playing) / np.maximum(rivals_left, 1)
    wait = np.cumsum(playing, axis=0) - playing  # how many seats move before it
    common = table.in_common()
    found = joined(
        np.broadcast_to(common, (players, *common.shape)),
        table.seats_in_full(),
        table.movers_choices()[KINDS:] * (wait == 0),
        is_each(wait, range(3)),
        wait == rivals_left,
        1 / np.maximum(rivals_left, 1),
        of_seat(brief, table.next_seat),
        of_seat(brief, table.previous_seat),
        rivals[:, :3],
    )
    return found.transpose(2, 0, 1)


class Table(Unpacked):
    def __init__(self, packed: Positions, players: int) -> None:
        super().__init__(packed, players)
        self.is_top = is_each(self.top, range(KINDS))
        self.piled, self.held = np.minimum(self.pile, 1), np.minimum(self.hand, 1)
        self.kinds = total(self.held) + self.new_cards
        has_hand = self.hand_size > 0
        self.usable = np.where(has_hand, self.held, np.minimum(self.row, 1))
        by_chance = np.where(
            has_hand,
            np.minimum(self.new_cards, 1) * self.odds,
            (ANSWERS @ self.spied + self.row_unknown * self.odds) / np.maximum(self.blind, 1),
        )
        # By seat and top animal: the chance that it can answer, and that the next seat cannot.
        self.answers = np.minimum(ANSWERS @ self.usable + by_chance, 1)
        self.stops = 1 - of_seat(self.answers, self.next_seat)
        self.can_answer = total(self.answers * self.is_top)
        self.kinds_to_take = total(self.piled * (1 - self.held))

    def in_common(self) -> Floats:
        return joined(
            self.is_top,
            is_each(self.run, [2, 3]),
            is_each(self.effect, [1, 2]),
            self.draw_pile == 0,
            np.sqrt(self.draw_pile),
            self.piled,
            total(self.piled) > 2,
            np.sqrt(total(self.pile)),
            self.unknown_shares,
            total(self.odds * self.is_top),
        )

    def seats_in_full(self) -> Floats:
        return joined(
            self.held,
            GROUPS.T @ (self.hand - self.held),
            self.hand[:, MONKEY, None] >= 2,
            (self.hand >= GANG_SIZE - 1).sum(axis=1, keepdims=True),
            self.new_cards,
            is_each(self.kinds, range(4)),
            np.sqrt(self.kinds),
            self.row + self.spied / 2,
            self.blind,
            is_each(self.row_size, range(ROW_SIZE)),
            self.answers[:, HARD_TOPS],
            self.can_answer,
            (self.usable * self.stops)[:, HARD_TOPS][:, -3:],
            self.kinds_to_take,
            np.sqrt(self.kinds + self.kinds_to_take),
            (self.hand + self.pile >= GANG_SIZE).sum(axis=1, keepdims=True),
            total(self.hand[:, :MONKEY] * self.is_top[:MONKEY]),
            total(self.shown),
            total(self.shown[:, -3:]) > 0,
            *(each / (total(each) + 1) for each in np.split(self.habits, [SKIPPED], axis=1)),
        )

    def seats_in_brief(self) -> Floats:
        return joined(
            np.sqrt(self.kinds),
            self.row_size,
            total(self.row[:, -3:]),
            GROUPS.T @ self.held,
            self.kinds == 0,
            self.answers[:, HARD_TOPS][:, -2:],
            self.can_answer,
        )

    def movers_choices(self) -> Floats:
        """What it can play, by card, and then what that may gain or cost it."""
        fitting = FITS.T @ self.is_top
        playable = self.usable[0] * fitting
        stops = self.stops[0].copy()
        stops[MONKEY] = total(stops * self.is_top)
        stops[[ANT, MONGOOSE, TIGER]] = 0
        best_stop = (playable * stops).max(axis=0, keepdims=True)
        hand = self.hand[0]
        runs = playable * (hand + hand[MONKEY] + self.is_top * self.run)
        return joined(
            playable,
            best_stop,
            best_stop * total(self.piled),
            runs[:MONKEY].max(axis=0, keepdims=True) >= GANG_SIZE,
            np.minimum(total(playable), 3),
            self.kinds_to_take[0] * (1 - self.can_answer[0]),
            total(self.unknown_shares * fitting * stops) * (self.hand_size[0] == 0),
        )


def joined(*parts: Floats | NDArray[np.bool]) -> Floats:
    return np.concatenate(parts, axis=-2, dtype=np.float32)


def is_each(values: Floats, numbers: Iterable[int]) -> Floats:
    """An item for each number, which is 1 where the single item of `values` equals it."""
    found: Floats = (values == np.array(numbers, np.float32)[:, None]).astype(np.float32)
    return found


def of_seat(by_seat: Floats, seats: Ints) -> Floats:
    """For each seat, the items of another seat, which `seats` names."""
    if len(by_seat) == 2:
        return by_seat[::-1]
    return np.take_along_axis(by_seat, seats[:, None], axis=0)
