"""Many lines of play, each from a packed position in which nothing is left to draw."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray

from engine.luck.features import Floats, Ints, Positions

from .. import positions as at
from ..unpacking import ANSWERS
from .counts import ONE, UNKNOWN, by_kind, count_of, counted

Bools = NDArray[np.bool]
OF_TABLE, OF_SEAT = 11, 5  # how many numbers a line has
PACKED_AS_THEY_ARE = [at.TOP, at.RUN, at.TOP_MONKEYS, at.EFFECT]


class Lines:
    """Each array is by line, or [seat, line]. Seat 0 is the one that moved first."""

    def __init__(self, starts: Positions, odds: Floats, numbers: Ints) -> None:
        self._starts, self._odds, self._numbers = starts, odds, numbers
        self._each = np.arange(len(self))
        self.top, self.run, self.top_monkeys, self.effect, self.seat = numbers[:5]
        self.pile, self.unknown = numbers[5:7]
        self.turned_up = numbers[7]  # a card of the mover's row that it must now play
        self.start = numbers[8]  # which position it began in
        # A line stands for some of its start's samples, which have all gone the same way so far.
        self.first_sample, self.samples = numbers[9:11]
        self.players = (len(numbers) - OF_TABLE) // OF_SEAT
        by_seat = numbers[OF_TABLE:].reshape(OF_SEAT, self.players, len(self))
        # `rows` are as their owners know them, and `spied` is what only a rival has seen of them.
        self.hands, self.shown, self.rows, self.spied, self.ranks = by_seat

    @classmethod
    def starting_at(cls, positions: Positions, players: int, samples: int = 1) -> Self:
        """A line from each position. A peek that is open there is skipped."""
        unknown = positions[:, at.UNKNOWN_CARDS].astype(float)
        odds = unknown @ ANSWERS.T / np.maximum(unknown.sum(axis=1, keepdims=True), 1)
        numbers = np.zeros((OF_TABLE + OF_SEAT * players, len(positions)), np.int64)
        numbers[:4] = positions[:, PACKED_AS_THEY_ARE].T
        lines = cls(positions, odds, numbers)
        lines.start[:], lines.samples[:] = np.arange(len(positions)), samples
        lines.pile[:] = counted(positions[:, at.PILE])
        lines.unknown[:] = counted(positions[:, at.UNKNOWN_CARDS])
        seats = at.seats_of(positions, players).swapaxes(0, 1)
        spied = seats[..., at.ROW_RIVAL_KNOWS]
        blind = seats[..., at.ROW_UNKNOWN] + spied.sum(axis=2, dtype=np.int64)
        lines.hands[:] = counted(seats[..., : at.HAND_UNKNOWN + 1])
        lines.shown[:] = counted(seats[..., at.SHOWN])
        lines.rows[:] = counted(seats[..., at.ROW_OWNER_KNOWS]) + blind * ONE[UNKNOWN]
        lines.spied[:], lines.ranks[:] = counted(spied), seats[..., at.RANK]
        peeks = lines.effect == at.EFFECTS["snake"]
        lines.effect[peeks] = 0
        lines.pass_turn(peeks)
        return lines

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        numbers = np.concatenate([each._numbers for each in parts], axis=1)
        return cls(parts[0]._starts, parts[0]._odds, numbers)

    def __len__(self) -> int:
        return int(self._numbers.shape[1])

    def __getitem__(self, which: Ints | Bools) -> Self:
        """A copy of some lines."""
        indexes = np.flatnonzero(which) if which.dtype == bool else which
        return type(self)(self._starts, self._odds, self._numbers.take(indexes, axis=1))

    def of(self, by_seat: Ints, seat: Ints | None = None) -> Ints:
        """By line, what belongs to this seat, or else to the mover."""
        values: Ints = by_seat[self.seat if seat is None else seat, self._each]
        return values

    def set_for_mover(self, by_seat: Ints, values: Ints) -> None:
        by_seat[self.seat, self._each] = values

    def odds(self, line: Ints, top: Ints) -> Floats:
        """The chance that an unknown card answers this top animal."""
        odds: Floats = self._odds[self.start[line], top]
        return odds

    def next_seat(self) -> Ints:
        """The nearest seat after the mover that is still playing."""
        seat: Ints = (self.seat + 1) % self.players
        for _ in range(self.players - 2):
            seat = (seat + (self.of(self.ranks, seat) > 0)) % self.players
        return seat

    def pass_turn(self, passes: Bools) -> None:
        """Go on to the next seat in these lines, and in those whose mover is now out."""
        is_out = self.of(self.hands) + self.of(self.rows) == 0
        self.set_for_mover(self.ranks, is_out * (self.ranks.max(axis=0) + 1))
        self.seat[:] = np.where(passes | is_out, self.next_seat(), self.seat)

    def is_over(self) -> Bools:
        is_over: Bools = self.ranks.max(axis=0) >= self.players - 1
        return is_over

    def has_new_card(self) -> Bools:
        """Whether the mover has yet to look at a card in its hand."""
        return count_of(self.of(self.hands), UNKNOWN) > 0

    def look(self, cards: Ints) -> None:
        """Make a new card of each mover known as this card, unless that is 0."""
        self.unknown -= cards
        self.set_for_mover(self.hands, self.of(self.hands) + cards - ONE[UNKNOWN] * (cards > 0))

    def face_down_cards(self) -> Ints:
        """What the mover may find when it reveals. A card that a rival has seen is taken first."""
        spied = self.of(self.spied)
        return np.where(spied, spied, self.unknown)

    def turn_up(self, cards: Ints) -> None:
        """Let each mover find this one of the `face_down_cards`. Its next move plays it."""
        spied = self.of(self.spied)
        self.unknown -= cards * (spied == 0)
        self.set_for_mover(self.spied, spied - cards * (spied > 0))
        self.set_for_mover(self.rows, self.of(self.rows) + cards - ONE[UNKNOWN])
        self.turned_up[:] = cards

    def packed(self) -> Positions:
        """Where the lines now stand."""
        packed: Positions = self._starts[self.start]
        packed[:, at.MOVER] = (packed[:, at.MOVER] + self.seat) % self.players
        packed[:, PACKED_AS_THEY_ARE] = self._numbers[:4].T
        packed[:, at.PILE], packed[:, at.UNKNOWN_CARDS] = by_kind(self.pile), by_kind(self.unknown)
        seats, spied = at.seats_of(packed, self.players).copy(), by_kind(self.spied.T)
        seats[..., : at.HAND_UNKNOWN + 1] = by_kind(self.hands.T, UNKNOWN + 1)
        seats[..., at.SHOWN], seats[..., at.RANK] = by_kind(self.shown.T), self.ranks.T
        seats[..., at.ROW_OWNER_KNOWS], seats[..., at.ROW_RIVAL_KNOWS] = by_kind(self.rows.T), spied
        seats[..., at.ROW_UNKNOWN] = count_of(self.rows.T, UNKNOWN) - spied.sum(axis=2)
        from_mover = (self.seat[:, None] + np.arange(self.players)) % self.players
        seats = seats[self._each[:, None], from_mover]
        packed[:, at.TABLE_BYTES :] = seats.reshape(len(self), self.players * at.SEAT_BYTES)
        return packed
