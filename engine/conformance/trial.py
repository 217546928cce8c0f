"""One seeded game under test, which keeps track of the moves that lead to a flaw."""

import json
import random
from collections.abc import Callable, Iterator
from functools import partial

from arena_game import Game, State
from arena_game.catalogue import package_of
from engine.conformance import source_lines

EVERY_POSITION_UNTIL = 100
THEN_EVERY = 10
RECENT_EVENTS = THEN_EVERY
QUOTE_LENGTH = 80


class FlawError(Exception):
    """The game breaks the contract. `call` is a call to the game that shows which line does."""

    def __init__(self, text: str, call: Callable[[], object] | None = None, code: str = "") -> None:
        super().__init__(text)
        self.call = call
        self.code = code


class Trial:
    """A game of random moves, whose seed decides both the deal and the moves."""

    ticks = 0  # rises whenever any trial gets further, so a watchdog can tell when none does

    def __init__(self, game: Game, players: int, seed: int) -> None:
        self.game = game
        self.players = players
        self.seed = seed
        self.moves: list[str] = []  # since the last deal, with any that is being made
        self.steps = 0  # moves in all its games and copies
        self.generator = random.Random(f"others {seed}")  # for all choices but those of `moves`
        self._chooser = random.Random(seed)

    def deal(self, chooser_seed: int | None = None) -> State:
        Trial.ticks += 1
        self.moves = []
        self._chooser.seed(self.seed if chooser_seed is None else chooser_seed)
        return self.game.deal(self.players, self.seed.to_bytes(32))

    def every_position(self, chooser_seed: int | None = None) -> Iterator[State]:
        """Deal, and play at random to the end. It is the same State each time."""
        state = self.deal(chooser_seed)
        yield state
        while not state.over:
            if len(self.moves) >= self.game.move_cap:
                raise FlawError(
                    f"The game does not end. It goes on after {len(self.moves):,} random moves, "
                    "which is its move_cap.",
                    partial(state.apply, self.choose(state, self._chooser)),
                )
            self.moves.append(self.choose(state, self._chooser))
            self.apply(state, self.moves[-1])
            if state.capped and self.game.move_cap == Game.move_cap:
                raise FlawError(
                    f"The game does not end. The cap stopped it after {len(self.moves):,} random "
                    "moves. If a cap is meant to end games, set `move_cap` in game.toml.",
                    code=source_lines.defining_lines(package_of(self.game.slug), "apply"),
                )
            yield state

    def positions(self) -> Iterator[State]:
        """As `every_position`, but with only some of a long game's."""
        for state in self.every_position():
            made = len(self.moves)
            if made < EVERY_POSITION_UNTIL or made % THEN_EVERY == 0 or state.over:
                yield state

    def some_positions(self) -> Iterator[State]:
        """A few positions before the end: close together at first, and then further apart."""
        due = self.seed % 3
        for state in self.every_position():
            if len(self.moves) == due and not state.over:
                yield state
                due += 1 + self.generator.randrange(2 + due // 2)

    def finished(self) -> State:
        *_, state = self.every_position()
        return state

    def play_on(self, state: State, count: int, is_sample: bool = False) -> State:
        """Make some moves in a copy or a sample. Equal states get equal moves."""
        chooser, before = random.Random(self.seed), self.moves
        self.moves = before.copy() if is_sample else list(state.actions)
        for _ in range(count):
            if not state.over:
                action = self.choose(state, chooser)
                self.moves += [] if is_sample else [action]  # no moves lead from a deal to a sample
                self.apply(state, action)
        self.moves = before
        return state

    def apply(self, state: State, action: str) -> None:
        Trial.ticks += 1
        self.steps += 1
        state.apply(action)

    def choose(self, state: State, chooser: random.Random) -> str:
        legal = state.legal_actions()
        if not isinstance(legal, list | tuple):
            wrong = f"The legal actions must be a list, and not a {type(legal).__name__}."
            raise FlawError(wrong, state.legal_actions)
        if not legal:
            raise FlawError(
                f"The game does not end: it is not over, but seat {state.seat} has no legal "
                'action. End the game here, or allow an action such as "pass".',
                state.legal_actions,
            )
        action: str = chooser.choice(legal)
        return action


def parts_for(state: State, seat: int) -> dict[str, Callable[[], object]]:
    """The calls that give what a seat is sent here, by name."""
    since = max(0, len(state.actions) - RECENT_EVENTS)
    parts: dict[str, Callable[[], object]] = {
        f"seat {seat}'s view": partial(state.view, seat),
        f"seat {seat}'s events": partial(state.events, seat, since),
    }
    if seat == state.seat and not state.over:
        parts["the legal actions"] = state.legal_actions
    return parts


def all_parts(state: State) -> dict[str, Callable[[], object]]:
    """The calls that give all that anyone is told here, by name."""
    parts: dict[str, Callable[[], object]] = {
        "the seat to move": lambda: None if state.over else state.seat
    }
    for seat in range(state.players):
        parts |= parts_for(state, seat)
    if state.over:
        parts |= {"the ranks": state.ranks, "the scores": state.scores}
    return parts


def as_text(value: object) -> str:
    """A value as JSON text, which later changes do not reach, and in which key order counts."""
    return json.dumps(value, default=repr, ensure_ascii=False, skipkeys=True)


def snapshot(state: State, seat: int | None = None) -> dict[str, str]:
    """What one seat is sent here, or all of them."""
    parts = all_parts(state) if seat is None else parts_for(state, seat)
    return {name: as_text(call()) for name, call in parts.items()}


def require_same(
    expected: dict[str, str], state: State, text: str, seat: int | None = None
) -> None:
    """Raise FlawError with this text, and the first difference, unless the snapshot is the same."""
    found = snapshot(state, seat)
    if found != expected:
        name = first_difference(expected, found)
        difference = difference_in_words(name, expected.get(name, "null"), found.get(name, "null"))
        raise FlawError(f"{text}\n{difference}", all_parts(state).get(name))


def first_difference(first: dict[str, str], second: dict[str, str]) -> str:
    return next(name for name in first | second if first.get(name) != second.get(name))


def difference_in_words(name: str, first: str, second: str) -> str:
    """Names the innermost place where two JSON texts differ."""
    one, other, path = json.loads(first), json.loads(second), ""
    while type(one) is type(other) and isinstance(one, list | dict) and len(one) == len(other):
        if isinstance(one, list) and max(len(as_text(one)), len(as_text(other))) <= QUOTE_LENGTH:
            break
        if isinstance(one, dict) and list(one) != list(other):
            break
        keys = one if isinstance(one, dict) else range(len(one))
        key = next(key for key in keys if as_text(one[key]) != as_text(other[key]))
        one, other, path = one[key], other[key], f"{path}[{as_text(key)}]"
    place = f"{name}, at {path}" if path else name
    return f"The difference is in {place}: {quoted(one)} against {quoted(other)}."


def quoted(value: object) -> str:
    text = as_text(value)
    return text if len(text) <= QUOTE_LENGTH else f"{text[:QUOTE_LENGTH]}..."
