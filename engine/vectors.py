"""Test vectors: games written out move by move, so that a port of the rules can check itself.

docs/porting.md describes the format.
"""

import math
import random
import sys
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle, groupby, islice, pairwise
from types import FrameType
from typing import Any

from arena_game import Game, State
from engine.records import GameRecord
from engine.referee.game_errors import game_code, no_legal_action, past_the_cap

FORMAT = 1
ACTIONS_A_TRY = 400  # on average: a game of more moves gets fewer tries
TASTES = (0, 1, 3, 30)  # how strongly the seats of a game prefer some kinds of action

Traits = set[Hashable]


def choose_games(
    game: Game,
    table_sizes: Sequence[int],
    seed: bytes,
    *,
    plain: int,
    tries: int,
    on_game: Callable[[], None] = lambda: None,
) -> list[GameRecord]:
    """Some `plain` games of random moves, and then the tries that showed something new.

    Raises GameError if the game's code fails.
    """
    rng = random.Random(seed)
    chosen = []
    seen: Traits = set()
    actions_left = tries * ACTIONS_A_TRY
    for number, seats in enumerate(islice(cycle(table_sizes), plain + tries)):
        is_plain = number < plain
        with game_code(), _tracing_rules() as steps:
            state = _played(game, seats, rng, 0 if is_plain else rng.choice(TASTES))
        with game_code():
            traits = steps | _traits(state) | set(_ambiguous_actions(game, state))
            if is_plain or not traits <= seen:
                chosen.append(GameRecord.of(game, state))
        seen |= traits
        on_game()
        actions_left -= 0 if is_plain else len(state.actions)
        if actions_left < 0:
            break
    return chosen


def vectors_of(game: Game, record: GameRecord) -> Iterator[dict[str, object]]:
    """A line for the game's start, one for each action, and one for its result."""
    with game_code():
        state = game.replay(record.players, record.chance)
        yield {
            "type": "start",
            "format": FORMAT,
            "game": game.slug,
            "players": record.players,
            "move_cap": game.move_cap,
            "chance": list(state.chance),
        }
        for at, action in enumerate(record.actions):
            seat, drawn = state.seat, len(state.chance)
            before = {"seat": seat, "view": state.view(seat), "legal": list(state.legal_actions())}
            state.apply(action)
            events = [state.events(each, at)[0] for each in range(record.players)]
            after = {"action": action, "chance": state.chance[drawn:], "events": events}
            yield {"type": "move", "at": at, **before, **after}
        yield {"type": "end", "ranks": record.ranks, "scores": record.scores}


def _played(game: Game, seats: int, rng: random.Random, taste: float) -> State:
    """A game in which each kind of action has its own weight. Odd habits reach rare rules."""
    state = game.deal(seats, rng.randbytes(32))
    weights: dict[str, float] = defaultdict(lambda: math.exp(taste * rng.gauss(0, 1)))
    while not state.over:
        if len(state.actions) >= game.move_cap:
            raise past_the_cap(game)
        if not (legal := state.legal_actions()):
            raise no_legal_action(game, state.seat)
        state.apply(rng.choices(legal, [weights[_kind(each)] for each in legal])[0])
    return state


def _kind(action: str) -> str:
    return action.partition(" ")[0]


def _traits(state: State) -> Traits:
    """What can be seen of a game without its code, which OpenSpiel's games do not show."""
    ranks = state.ranks()
    traits: Traits = {
        ("length", state.players, len(state.actions).bit_length()),
        ("ties", *sorted(ranks)),
        ("winner", state.players, ranks.index(1)),
        ("capped", state.capped),
    }
    kinds = ((_kind(str(event["action"])), event) for event in state.events(0))
    shapes = [(kind if kind.isalpha() else "", *event) for kind, event in kinds]
    return traits | set(pairwise(shapes))


def _ambiguous_actions(game: Game, played: State) -> Iterator[Hashable]:
    """Each kind of action that named an item which a list of the view held in separate places.

    The rules take one of them in a single line of code, and a port may take the other.
    """
    state = game.replay(played.players, played.chance)
    for action in played.actions:
        kind, *words = action.split(" ")
        for key, items in state.uncopied_view(state.seat).items() if words else ():
            if isinstance(items, list | tuple) and items.count(words[0]) > 1:
                runs = [item for item, _ in groupby(items)]
                if runs.count(words[0]) > 1:
                    yield "ambiguous", kind, key
        state.apply(action)


@contextmanager
def _tracing_rules() -> Iterator[Traits]:
    """Collect each step from one line of a game's own code to the next."""
    steps: Traits = set()

    def on_call(frame: FrameType, event: str, argument: object) -> Any:
        if not frame.f_globals.get("__name__", "").startswith("arena_games."):
            return None
        file, last = frame.f_code.co_filename, 0

        def on_step(frame: FrameType, event: str, argument: object) -> Any:
            nonlocal last
            steps.add((file, last, frame.f_lineno, event))
            last = frame.f_lineno
            return on_step

        return on_step

    previous = sys.gettrace()
    sys.settrace(on_call)
    try:
        yield steps
    finally:
        sys.settrace(previous)
