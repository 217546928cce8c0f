"""Many packed positions as arrays, with the mover as seat 0.

Positions are the last axis, so that each numpy operation runs over long rows. An array is
[item, position] or [seat, item, position], even where there is only one item.
"""

import numpy as np

from engine.luck.features import Floats, Positions

from ..rules.cards import ANIMALS, ANT, CARDS, fits
from . import positions as at

# [top, card]. An ant fits, but is no answer, as its player picks up the pile.
FITS = np.array([[fits(card, top) for card in CARDS] for top in (*ANIMALS, None)], np.float32)
ANSWERS = FITS * np.array([card != ANT for card in CARDS])


def total(values: Floats) -> Floats:
    """The sum of the items."""
    summed: Floats = values.sum(axis=-2, keepdims=True)
    return summed


class Unpacked:
    def __init__(self, packed: Positions, players: int) -> None:
        table = np.ascontiguousarray(packed.T).astype(np.float32)
        self.top, self.run = table[at.TOP, None], table[at.RUN, None]
        self.effect = table[at.EFFECT, None]
        self.draw_pile, self.pile = table[at.DRAW_PILE, None], table[at.PILE]
        unknown = table[at.UNKNOWN_CARDS]
        self.unknown_shares = unknown / np.maximum(total(unknown), 1)
        self.odds = ANSWERS @ self.unknown_shares  # by top: that an unknown card answers it

        seats = table[at.TABLE_BYTES :].reshape(players, at.SEAT_BYTES, -1)
        self.hand, self.new_cards = seats[:, at.HAND], seats[:, at.HAND_UNKNOWN, None]
        self.hand_size = total(self.hand) + self.new_cards
        self.row, self.spied = seats[:, at.ROW_OWNER_KNOWS], seats[:, at.ROW_RIVAL_KNOWS]
        self.row_unknown = seats[:, at.ROW_UNKNOWN, None]
        self.blind = total(self.spied) + self.row_unknown  # the cards that their owner has not seen
        self.row_size = total(self.row) + self.blind
        self.habits, self.shown = seats[:, at.SEAT_HABITS], seats[:, at.SHOWN]

        # [seat, position]: the nearest seats after it and before it that are still playing.
        self.is_playing = seats[:, at.RANK] == 0
        self.next_seat, self.previous_seat = np.zeros((2, *self.is_playing.shape), int)
        for step in range(players - 1, 0, -1):
            for nearest, direction in ((self.next_seat, 1), (self.previous_seat, -1)):
                others = (np.arange(players) + direction * step) % players
                np.copyto(nearest, others[:, None], where=self.is_playing[others])
