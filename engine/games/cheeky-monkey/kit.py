"""The kit, with the types and pieces of Cheeky Monkey."""

from collections.abc import Sequence
from typing import cast

from arena_kit.turn import current_turn

from .rules.chips import CHIP_COUNTS, MONKEY
from .rules.state import CheekyMonkeyEvent as Event
from .rules.state import CheekyMonkeyState as State
from .rules.state import CheekyMonkeyView as View

__all__ = ["CHIP_COUNTS", "GAME", "MONKEY", "Event", "State", "View", "history", "sample_state"]

GAME = "cheeky-monkey"


def history() -> Sequence[Event]:
    """Every action of this game so far, oldest first, as your seat saw it."""
    return cast("Sequence[Event]", tuple(current_turn(GAME).events))


def sample_state() -> State:
    """This position, with draws to come that `random` decides."""
    return cast(State, current_turn(GAME).sampler())
