"""The State of a game that is written with Rules."""

import pickle
from collections.abc import Sequence
from typing import Any, Self

from .chance_sources import ChanceSource
from .contract import HIDDEN, Event, Game, GameError, IllegalActionError, RulesError, State, View
from .ranking import competition_ranks
from .rules import Rules
from .rules_answers import (
    as_json,
    legal_actions_of,
    scores_of,
    take_announced,
    weights_of,
    winner_of,
)

MOST_OUTCOMES_IN_A_ROW = 10_000


class RulesState(State):
    """Adds history and chance to a position. What the author's code raises becomes a GameError."""

    def __init__(self, game: Game, position: Rules, source: ChanceSource) -> None:
        self.position: Any = position  # the author's own object
        self.source = source
        self.players = position.players
        self.seat = position.seat
        self.over = False
        self.actions = []
        self.chance = []
        self._game = game
        self._has_chance = type(position).chance_outcomes is not Rules.chance_outcomes
        self._legal: tuple[str, ...] | None = None
        self._events: list[Event] = []  # each seat's for the first action, then for the next
        self._opening_seen: Sequence[Sequence[str]] = [()] * self.players  # by seat

    def begin(self, opening: Sequence[str] = ()) -> Self:
        """Play all that comes before the first action: the first chance, or else an opening."""
        if self._has_chance:
            self._opening_seen = self._draw_chance()
        take_announced(self.position)  # there is no event yet to carry it
        self._follow_position()
        if opening:
            self._play_opening(opening)
        return self

    def recall(self, view: Any, events: Sequence[Event]) -> Self:
        """Take one seat's knowledge as the past of a position that was guessed."""
        self.actions = [str(event["action"]) for event in events]
        self._events = [event for event in events for _ in range(self.players)]
        self._opening_seen = [
            view["opening"] if seat == view["seat"] else () for seat in range(self.players)
        ]
        return self

    def legal_actions(self) -> tuple[str, ...]:
        if self._legal is None:
            try:
                self._legal = () if self.over else legal_actions_of(self.position)
            except Exception as error:
                raise GameError.of(error) from error
        return self._legal

    def apply(self, action: str) -> None:
        if action not in (self._legal or self.legal_actions()):
            raise IllegalActionError(f"{action!r:.60} is not a legal action.")
        position = self.position
        try:
            if position.has_secrets:
                events = self._secret_events(action)
            else:
                events = [{"seat": self.seat, "action": action}] * self.players
            position.apply(action)
        except Exception as error:
            raise GameError.of(error) from error
        if self._has_chance:
            for event, seen in zip(events, self._draw_chance(), strict=True):
                if seen:
                    event["chance"] = seen
        if position._announced:
            facts = take_announced(position)
            for event in events:
                event.update(facts)
        self.actions.append(action)
        self._events += events
        self._follow_position()

    def copy(self) -> Self:
        return self.with_position(copy_of(self.position))

    def with_position(self, position: Rules) -> Self:
        """A state with this one's past and chance to come, around an equal position."""
        twin = object.__new__(type(self))
        twin.__dict__ = self.__dict__.copy()
        twin.position = position
        twin.actions = self.actions.copy()
        twin.chance = self.chance.copy()
        twin._events = self._events.copy()
        return twin

    def uncopied_view(self, seat: int) -> View:
        try:
            view = {**self.position.view(seat)}
        except Exception as error:
            raise GameError.of(error) from error
        if "opening" in view or view.get("players", self.players) != self.players:
            raise GameError("A view's `opening` and `players` are the arena's. Use other names.")
        view["seat"], view["players"] = seat, self.players
        view["opening"] = self._opening_seen[seat]
        return view

    def view(self, seat: int) -> View:
        return as_json(self.uncopied_view(seat), "view")

    def events(self, seat: int, since: int = 0) -> list[Event]:
        return self._events[since * self.players + seat :: self.players]

    def scores(self) -> list[float] | None:
        try:
            points = self._game.points_at(self.players) if self.over else None
            return scores_of(self.position, points)
        except Exception as error:
            raise GameError.of(error) from error

    def ranks(self) -> list[int]:
        costs = [-score for score in self.scores() or [0] * self.players]
        if (winner := winner_of(self.position)) is not None:
            costs[winner] = float("-inf")
        return competition_ranks(costs)

    def _follow_position(self) -> None:
        position = self.position
        self.seat = position.seat
        self._legal = None
        if position.over or position.winner is not None:
            self.over = True
        elif len(self.actions) >= self._game.move_cap:
            self.over = self.capped = True

    def _secret_events(self, action: str) -> list[dict[str, object]]:
        """By seat, the event of an action that is about to be made in a game with secrets."""
        position, mover = self.position, self.seat
        return [
            {
                "seat": mover,
                "action": action if seat == mover else _seen(position.action_seen_by(seat, action)),
            }
            for seat in range(self.players)
        ]

    def _draw_chance(self) -> list[list[str]]:
        """Apply outcomes until a seat is to move. Returns what each seat saw of them."""
        position = self.position
        seen: list[list[str]] = [[] for _ in range(self.players)]
        for _ in range(MOST_OUTCOMES_IN_A_ROW):
            try:
                if position.over or position.winner is not None:
                    return seen
                if not (weights := weights_of(position)):
                    return seen
                label = position.chance_label()
            except Exception as error:
                raise GameError.of(error) from error
            outcome, self.source = self.source.draw(label, weights)  # a record can be wrong
            self.chance.append(outcome)
            try:
                for seat, known in enumerate(seen):
                    if not position.has_secrets:
                        known.append(outcome)
                    elif (part := _seen(position.outcome_seen_by(seat, outcome))) != HIDDEN:
                        known.append(part)
                position.apply_chance(outcome)
            except Exception as error:
                raise GameError.of(error) from error
        raise GameError(
            f"Chance moved {MOST_OUTCOMES_IN_A_ROW:,} times in a row. "
            "`chance_outcomes` must give none when it is a seat's move."
        )

    def _play_opening(self, opening: Sequence[str]) -> None:
        """Make the actions, and then count them as chance."""
        turns_left = self.position.opening_turns * self.players
        for at, action in enumerate(opening):
            seat = self.seat
            if turns_left <= 0 or action not in self.legal_actions():
                raise RulesError(f"chance[{at}] is {action!r:.40}, which cannot be in the opening.")
            self.apply(action)
            turns_left -= self.seat != seat
        if self.over:
            raise RulesError("The opening ends the game.")
        self._opening_seen = [
            [str(event["action"]) for event in self.events(seat)] for seat in range(self.players)
        ]
        self.opening = tuple(opening)
        self.chance, self.actions, self._events = self.actions, [], []


def copy_of(position: Rules) -> Rules:
    """A deep copy. Pickling is several times quicker than `deepcopy`, but cannot take a lambda."""
    try:
        try:
            copy: Rules = pickle.loads(pickle.dumps(position, pickle.HIGHEST_PROTOCOL))
        except (pickle.PicklingError, AttributeError):
            from copy import deepcopy

            copy = deepcopy(position)
    except Exception as error:
        raise GameError(f"The position has an attribute that cannot be copied: {error}.") from error
    return copy


def _seen(answer: object) -> str:
    """Reads the answer of `action_seen_by` or `outcome_seen_by`. To give none is to hide."""
    if not (answer is None or isinstance(answer, str)):
        raise GameError(f"What a seat sees must be a string or HIDDEN, not {answer!r:.40}.")
    return HIDDEN if answer is None else answer
