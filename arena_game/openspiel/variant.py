"""An OpenSpiel game at one table size, and the reasons to refuse one unplayed."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

import pyspiel

from ..contract import FEWEST_SEATS, MOST_SEATS
from . import UnsuitableGameError, special_cases

Type = pyspiel.GameType
MOST_NUMBERS = 2048  # a longer tensor would take much of a bot's time to read


class Variant:
    """The facts about a game at one table size, which do not change while it is played."""

    def __init__(self, spiel: Any) -> None:
        kind = spiel.get_type()
        names = names_in(str(spiel))
        self.spiel = spiel
        self.name: str = kind.short_name
        self.players: int = spiel.num_players()
        self.is_simultaneous = kind.dynamics == Type.Dynamics.SIMULTANEOUS
        self.hides_state = kind.information == Type.Information.IMPERFECT_INFORMATION
        self.has_secrets = self.hides_state or self.is_simultaneous
        self.has_chance = spiel.new_initial_state().is_chance_node() or (
            kind.chance_mode == Type.ChanceMode.EXPLICIT_STOCHASTIC
            and spiel.max_chance_outcomes() > 0
        )
        self.has_observation: bool = kind.provides_observation_string
        self.has_information_state: bool = kind.provides_information_state_string and (
            self.hides_state or not self.has_observation
        )
        # In a plain board game the text is the board, and numbers would double a move's cost.
        has_tensor = self.has_secrets or self.has_chance
        has_tensor &= special_cases.TELLING_TENSORS.isdisjoint(names)
        self.tensor_shape, self.tensor = _tensor_of(spiel) if has_tensor else ([], None)
        self.telling_marks = "".join(special_cases.TELLING_MARKS.get(name, "") for name in names)
        self.fixed_name: Callable[[int, int], str] | None = None  # by mover and id
        if self.name in special_cases.FIXED_NAMES:
            self.fixed_name = cache(spiel.new_initial_state().action_to_string)
        self.bounds = plain(spiel.min_utility()), plain(spiel.max_utility())
        self.most_actions: int = spiel.max_game_length() * (
            self.players if self.is_simultaneous else 1
        )


def plain(number: float) -> float:
    """A whole number as an int, so that pages and records show 3, and not 3.0."""
    return int(number) if number.is_integer() else number


def names_in(string: str) -> list[str]:
    """The games in a game string. One game may wrap another."""
    return re.findall(r"(?:^|game=)(\w+)", string)


def table_sizes(string: str) -> list[int]:
    """The sizes that the game may have. OpenSpiel may still fail at some."""
    spiel = _load(string)
    kind = spiel.get_type()
    sizes = [spiel.num_players()]
    if "players" in kind.parameter_specification and "players" not in _parameters(string):
        sizes = list(range(kind.min_num_players, kind.max_num_players + 1))
    if max(sizes) < FEWEST_SEATS or kind.dynamics == Type.Dynamics.MEAN_FIELD:
        raise UnsuitableGameError("is for one seat")
    if min(sizes) > MOST_SEATS:
        raise UnsuitableGameError(
            f"is for {min(sizes)} seats, and a table has {MOST_SEATS} at most"
        )
    return [size for size in sizes if FEWEST_SEATS <= size <= MOST_SEATS]


def variant_of(string: str, players: int) -> Variant:
    """The game at this table size. Raises UnsuitableGameError, or whatever OpenSpiel does."""
    spiel = _load(string)
    if spiel.num_players() != players:
        spiel = _load(string, players=players)
    if spiel.num_players() != players:
        raise UnsuitableGameError(f"has room for only {spiel.num_players()} of {players} seats")
    kind = spiel.get_type()
    if kind.utility == Type.Utility.IDENTICAL:
        raise UnsuitableGameError(special_cases.COOPERATIVE)
    if kind.chance_mode == Type.ChanceMode.SAMPLED_STOCHASTIC:
        raise UnsuitableGameError("draws its own chance, which a record cannot repeat")
    variant = Variant(spiel)
    if not (variant.has_observation or variant.has_information_state):
        raise UnsuitableGameError("has no observation in words to send to a seat")
    if variant.is_simultaneous and spiel.max_game_length() == 1 and not variant.has_chance:
        raise UnsuitableGameError(
            "is one move with no chance, so all its deals would be alike. "
            f'Try "repeated_game(stage_game={spiel},num_repetitions=20)"'
        )
    return variant


def _load(string: str, **more: int) -> Any:
    parameters = _checked(_parameters(string)) | more
    return pyspiel.load_game(parameters.pop("name"), parameters)


def _checked(given: dict[str, Any]) -> dict[str, Any]:
    """A game's name and parameters, with those that the arena needs, and so for games within it."""
    name, known = given.get("name", ""), _kinds()
    if name not in known:
        from difflib import get_close_matches

        advice = "".join(f'. The nearest is "{near}"' for near in get_close_matches(name, known, 1))
        raise UnsuitableGameError(f"is not one of OpenSpiel's compiled games{advice}")
    if name in special_cases.REFUSED:
        raise UnsuitableGameError(special_cases.REFUSED[name])
    keys = known[name].parameter_specification
    if len(given) == 1 and not known[name].default_loadable:
        raise UnsuitableGameError(f"needs parameters. It takes: {', '.join(keys)}")
    if any(value and "file" in key for key, value in given.items()):
        raise UnsuitableGameError("reads a file, which workers and bots do not have")
    needed = {key: value for key, value in special_cases.NEEDED_PARAMETERS.items() if key in keys}
    for key, value in needed.items():
        if given.get(key, value) != value:
            raise UnsuitableGameError(f"hides how often a seat has moved. Give it {key}={value}")
    return needed | {
        key: _checked(value) if isinstance(value, dict) else value for key, value in given.items()
    }


@cache
def _kinds() -> dict[str, Any]:
    return {kind.short_name: kind for kind in pyspiel.registered_games()}


def _parameters(string: str) -> dict[str, Any]:
    return dict(pyspiel.game_parameters_from_string(string))


def _tensor_of(spiel: Any) -> tuple[list[int], str | None]:
    """The shape of the numbers that a seat is sent, and the state's method that gives them."""
    for method in ("observation_tensor", "information_state_tensor"):
        provided = getattr(spiel.get_type(), f"provides_{method}")
        if provided and getattr(spiel, f"{method}_size")() <= MOST_NUMBERS:
            return getattr(spiel, f"{method}_shape")(), method
    return [], None
