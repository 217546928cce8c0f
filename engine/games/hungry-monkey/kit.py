"""The kit, with the types and pieces of Hungry Monkey."""

from collections.abc import Sequence
from typing import cast

from arena_kit.turn import current_turn

from .rules.cards import (
    ANT,
    BUFFALO,
    CARDS,
    DECK,
    MONGOOSE,
    MONKEY,
    SNAKE,
    SPARROW,
    TIGER,
    fits,
    run_length,
    top_animal,
)
from .rules.state import GANG_SIZE, HAND_SIZE
from .rules.state import HungryMonkeyState as State
from .rules.views import UNKNOWN
from .rules.views import HungryMonkeyEvent as Event
from .rules.views import HungryMonkeyView as View

__all__ = [
    "ANT",
    "BUFFALO",
    "CARDS",
    "DECK",
    "GAME",
    "GANG_SIZE",
    "HAND_SIZE",
    "MONGOOSE",
    "MONKEY",
    "SNAKE",
    "SPARROW",
    "TIGER",
    "UNKNOWN",
    "Event",
    "State",
    "View",
    "fits",
    "history",
    "run_length",
    "sample_state",
    "top_animal",
]

GAME = "hungry-monkey"


def history() -> Sequence[Event]:
    """Every action of this game so far, oldest first, as your seat saw it."""
    return cast("Sequence[Event]", tuple(current_turn(GAME).events))


def sample_state() -> State:
    """A whole game that agrees with all that your seat has seen. `random` decides the rest."""
    return cast(State, current_turn(GAME).sampler())
