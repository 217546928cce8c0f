"""The move that a bot is choosing, and all that it may ask meanwhile."""

import time
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

from arena_game.contract import Sampler

from .games import GAMES, State

View = Mapping[str, Any]
Event = Mapping[str, Any]
Chooser = Callable[[Any, list[str]], str]

NOTE_LENGTH = 1000  # so that a reply stays far below the referee's limit


class Turn:
    current: "Turn | None" = None

    def __init__(
        self,
        start: Mapping[str, Any],
        view: View,
        legal: list[str],
        events: Sequence[Event],
        time_ms: float,
        params: Mapping[str, Any] | None = None,
    ) -> None:
        self.start = start  # the message that began the game
        self.game: str = start["game"]
        self.view = view
        self.legal = legal
        self.events = events
        self.deadline = time.process_time() + time_ms / 1000
        self.params = params  # if they are not the bot's own
        self.note = ""

    @cached_property
    def sampler(self) -> Sampler:
        return GAMES[self.game].sampler(self.view, self.events)

    def put_to(self, choose: Chooser) -> str:
        """Call the bot, and return its answer. Only the referee checks that it is legal."""
        outer, Turn.current = Turn.current, self
        try:
            action: object = choose(self.view, self.legal.copy())
        finally:
            Turn.current = outer
        if not isinstance(action, str):
            hint = " Does every path end in a return?" if action is None else ""
            raise TypeError(
                f"The bot returned {action!r:.80}, which is not an action. "
                f"Return one of the strings in `legal`: {self.legal!r:.400}.{hint}"
            )
        return action


def current_turn(game: str | None = None) -> Turn:
    turn = Turn.current
    if turn is None:
        raise RuntimeError("No move is being chosen. Call this inside the function given to run().")
    if game not in (None, turn.game):
        raise RuntimeError(f"This bot uses the kit for {game}, but the game is {turn.game}.")
    return turn


def note(*words: object) -> None:
    """Attach text to this move, as `print` would write it. Only you see it, in the replay."""
    turn = current_turn()
    turn.note = "\n".join(filter(None, [turn.note, " ".join(map(str, words))]))[:NOTE_LENGTH]


def time_left_ms() -> float:
    """The CPU time until this move is a timeout. It includes all of the game's reserve."""
    return (current_turn().deadline - time.process_time()) * 1000


def history() -> Sequence[Event]:
    """Every action of this game so far, oldest first, as your seat saw it."""
    return tuple(current_turn().events)


def sample_state() -> State:
    """A whole game that agrees with all that your seat has seen. `random` decides the rest."""
    return current_turn().sampler()


def ask(
    choose: Chooser,
    game: str,
    state: State,
    time_ms: float = 520,
    params: Mapping[str, Any] | None = None,
) -> str:
    """What a bot would do for the seat to move, with no referee: for tests and for tuning."""
    seat, legal = state.seat, list(state.legal_actions())
    if len(legal) == 1:
        return legal[0]  # the referee asks only when there is a choice
    start = {"game": game, "players": state.players, "seat": seat}
    return Turn(start, state.view(seat), legal, state.events(seat), time_ms, params).put_to(choose)
