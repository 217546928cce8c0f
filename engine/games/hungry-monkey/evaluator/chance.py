"""The chance events of a game, each with the positions that all its outcomes lead to."""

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
            unknown = position.unknown_cards()
            outcomes += _with_each_card(position.packed(), unknown)
            events.append((unknown, position.look(), number))
        position.note_habits(action)
        if uncovered := position.uncovered_by(action):
            cards, index = uncovered
            unknown = position.unknown_cards()
            possible = (card for card, count in zip(CARDS, unknown, strict=True) if count)
            outcomes += [position.after(action, card).packed() for card in possible]
            events.append((unknown, cards[index] or UNKNOWN, number + 1))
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


def _with_each_card(packed: bytes, unknown: bytes) -> list[bytes]:
    """The position with one of the mover's new cards known, for each kind that it could be."""
    found = []
    for kind, count in enumerate(unknown):
        if count:
            changed = bytearray(packed)
            changed[at.UNKNOWN_CARDS.start + kind] -= 1
            changed[at.TABLE_BYTES + at.HAND_UNKNOWN] -= 1
            changed[at.TABLE_BYTES + at.HAND.start + kind] += 1
            found.append(bytes(changed))
    return found
