"""The chance events of a game, each with the positions that all its outcomes lead to."""

from itertools import compress

import numpy as np

from engine.luck.features import ChanceEvents

from ..rules.cards import CARDS, SORT_ORDER
from ..rules.state import HungryMonkeyState
from ..rules.views import UNKNOWN
from . import positions as at
from .positions import Position, as_array


def events_of(state: HungryMonkeyState, actions: list[str]) -> ChanceEvents:
    """`state` has just been dealt. Each event is one unknown card that becomes known."""
    position = Position(state)
    outcomes: list[bytes] = []
    events: list[tuple[bytes, str, int]] = []
    for number, action in enumerate(actions):
        while position.new_cards[state.seat]:
            outcomes += _with_each_card(position.packed(), 0, at.HAND_UNKNOWN, at.HAND)
            events.append((position.unknown_cards(), position.look(), number))
        position.note_habits(action)
        if uncovered := position.uncovered_by(action):
            cards, index = uncovered
            outcomes += _outcomes_of(position, action)
            events.append((position.unknown_cards(), cards[index] or UNKNOWN, number + 1))
        position.apply(action)
    counts = as_array([each[0] for each in events])
    kinds = [SORT_ORDER[each[1]] for each in events]
    return ChanceEvents(
        positions=as_array(outcomes),
        odds=(counts / counts.sum(axis=1, keepdims=True))[counts > 0],
        sizes=np.count_nonzero(counts, axis=1),
        came=np.cumsum(counts > 0, axis=1)[range(len(events)), kinds] - 1,
        at=np.array([each[2] for each in events]),
    )


def _outcomes_of(position: Position, action: str) -> list[bytes]:
    """The position after an action, for each kind that the card which it uncovers could be."""
    if not action.startswith("peek"):
        possible = compress(CARDS, position.unknown_cards())
        return [position.after(action, card).packed() for card in possible]
    state, owner = position.state, int(action.split()[1])
    skipped = position.after("skip")
    known = at.ROW_OWNER_KNOWS if owner == state.seat else at.ROW_RIVAL_KNOWS
    place = (owner - skipped.state.seat) % state.players
    return _with_each_card(skipped.packed(), place, at.ROW_UNKNOWN, known)


def _with_each_card(packed: bytes, place: int, unknown: int, known: slice) -> list[bytes]:
    """The position with one more of a seat's cards known, for each kind that it could be."""
    seat, found = at.TABLE_BYTES + place * at.SEAT_BYTES, []
    for kind in compress(range(at.KINDS), packed[at.UNKNOWN_CARDS]):
        changed = bytearray(packed)
        changed[at.UNKNOWN_CARDS.start + kind] -= 1
        changed[seat + unknown] -= 1
        changed[seat + known.start + kind] += 1
        found.append(bytes(changed))
    return found
