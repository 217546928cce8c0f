"""What the environments share: dealing, forced moves, rewards, spaces and drawing as text."""

import json
import operator
from typing import Any

import numpy as np
from gymnasium import spaces

from arena_game import IllegalActionError, RulesError, State
from arena_game.encoding import Encoding

RENDER_MODES = ["ansi", "human"]
ILLEGAL_REWARD = -1.0
DEALS_TRIED = 1000  # for one in which there is a choice to make


class WithGameState:
    """The part of an environment that holds the game being played."""

    _state: State | None = None

    @property
    def game_state(self) -> State:
        """The whole game, secrets included."""
        if self._state is None:
            raise not_started()
        return self._state


def metadata(render_mode: str | None) -> dict[str, Any]:
    """An environment's `metadata`. Refuses a mode that it does not have."""
    if render_mode not in (None, *RENDER_MODES):
        raise ValueError(f"render_mode is {render_mode!r:.40}. Choose from: {RENDER_MODES}.")
    return {"render_modes": RENDER_MODES, "render_fps": 2}


def observation_space(encoding: Encoding) -> spaces.Space[Any]:
    return spaces.Box(*encoding.bounds, (encoding.size,), np.float32)


def deal(encoding: Encoding, generator: np.random.Generator) -> State:
    state = encoding.game.deal(encoding.players, generator.bytes(32))
    make_forced_moves(state)
    return state


def make_forced_moves(state: State) -> None:
    """Play on until a seat has a choice, as the referee does."""
    while not state.over and len(legal := state.legal_actions()) == 1:
        state.apply(legal[0])


def no_choice(encoding: Encoding) -> RulesError:
    title = encoding.game.title
    return RulesError(f"{DEALS_TRIED:,} games of {title} ended before the agent had a choice.")


def action_number(encoding: Encoding, action: Any) -> int:
    """Read an action of any integer type. Refuses one that is outside the action space."""
    try:
        number = operator.index(action)
    except TypeError:
        number = -1
    if not 0 <= number < encoding.action_count:
        last = encoding.action_count - 1
        raise IllegalActionError(f"An action is a number from 0 to {last}, not {action!r:.40}.")
    return number


def not_started() -> RuntimeError:
    return RuntimeError("No game is being played. Call reset() first.")


def render(state: State, seat: int, mode: str | None) -> str | None:
    """A seat's view as a line of JSON, which is printed in the mode "human"."""
    text = json.dumps(state.view(seat), ensure_ascii=False)
    if mode == "human":
        print(text)
    return text if mode == "ansi" else None
