"""Reads what an author's Rules answer. A mistake raises GameError, which says how to mend it."""

import json
from collections.abc import Iterable, Mapping
from math import inf, isfinite
from typing import Any

from .contract import GameError
from .rules import Rules

# An attribute with one of these names would hide a method or a setting of the class.
TAKEN_NAMES = {name for name in vars(Rules) if name[0] != "_"} - {"seat", "winner", "over"}


def new_position(rules: type[Rules], players: int) -> Rules:
    position = rules(players)
    taken = TAKEN_NAMES.intersection(vars(position))
    if position.players != players:
        taken.add("players")
    if taken:
        raise GameError(f"`start` sets self.{min(taken)}, but Rules uses that name. Rename it.")
    return position


def take_announced(position: Rules) -> dict[str, Any]:
    """What has been announced since the last call."""
    if position._announced is None:
        return {}
    facts = as_json(vars(position).pop("_announced"), "announce")
    if facts.keys() & {"seat", "action", "chance"}:
        raise GameError("An event's `seat`, `action` and `chance` cannot be announced.")
    return facts


def legal_actions_of(position: Rules) -> tuple[str, ...]:
    if not _is_seat(position.seat, position):
        raise GameError(f"`seat` is {position.seat!r:.40}, but {_seats_in_words(position)}.")
    legal = _strings(position.legal_actions() or (), "legal_actions")
    if not legal:
        raise GameError(
            f"Seat {position.seat} has no legal action, but the game goes on. "
            'Set `winner` or `over`, or offer an action such as "pass".'
        )
    return legal


def weights_of(position: Rules) -> dict[str, float]:
    """The outcomes that may come next, with their weights. Empty at a seat's move."""
    given = position.chance_outcomes()
    weights: dict[str, float] = {}
    if not given:
        return weights
    outcomes = _strings(given, "chance_outcomes")
    if not isinstance(given, Mapping):
        for outcome in outcomes:
            weights[outcome] = weights.get(outcome, 0) + 1
        return weights
    if not (all(0 <= weight < inf for weight in given.values()) and any(given.values())):
        raise GameError(
            f"`chance_outcomes` gave {given!r:.200}. No weight may be below 0, "
            "and at least one must be above it."
        )
    return {outcome: weight for outcome, weight in given.items() if weight}


def scores_of(position: Rules, points: tuple[float, float] | None) -> list[float] | None:
    """The scores, which must lie within `points` if those are given."""
    given = position.scores()
    if given is None and points is None:
        return None
    if not (
        isinstance(given, list | tuple)
        and len(given) == position.players
        and all(type(score) in (int, float) and isfinite(score) for score in given)
    ):
        raise GameError(f"`scores` gave {given!r:.200}, not a list of one number for each seat.")
    if points and not points[0] <= min(given) <= max(given) <= points[1]:
        raise GameError(f"`scores` gave {given}, but game.toml has points = {list(points)}.")
    return list(given)


def winner_of(position: Rules) -> int | None:
    winner: object = position.winner
    if isinstance(winner, list | tuple | set):
        raise GameError(
            f"`winner` is {winner!r:.40}, but it must be one seat. The arena rates each seat by "
            "itself, so it has no games for partners. For a tie, set `over` and give `scores`."
        )
    if not (winner is None or _is_seat(winner, position)):
        raise GameError(f"`winner` is {winner!r:.40}, but {_seats_in_words(position)}.")
    return position.winner


def as_json(data: Mapping[str, object], method: str) -> dict[str, Any]:
    """A copy, as a bot would read it."""
    try:
        copy: dict[str, Any] = json.loads(json.dumps(data, allow_nan=False))
    except (TypeError, ValueError) as error:
        raise GameError(
            f"The data of `{method}` is not JSON: {error}. It may hold strings, numbers, "
            "True, False, None, lists, and dicts whose keys are strings."
        ) from None
    return copy


def _strings(given: Iterable[str], method: str) -> tuple[str, ...]:
    if type(given) not in (list, dict):
        if isinstance(given, str):
            raise GameError(f"`{method}` gave {given!r:.40}, but it must give a list of strings.")
        if isinstance(given, set | frozenset):
            given = sorted(given)  # Python gives a set another order in each process
    strings = tuple(given)
    try:
        "".join(strings)  # the quickest check of thousands
    except TypeError:
        wrong = next(each for each in strings if not isinstance(each, str))
        raise GameError(
            f"`{method}` gave {wrong!r:.40}, which is not a string. Use str() or an f-string."
        ) from None
    return strings


def _is_seat(value: object, position: Rules) -> bool:
    return type(value) is int and 0 <= value < position.players


def _seats_in_words(position: Rules) -> str:
    return f"the seats are the numbers 0 to {position.players - 1}"
