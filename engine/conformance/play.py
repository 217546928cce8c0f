"""Checks of one game from its deal to its result."""

import math
from collections.abc import Callable
from functools import partial

from arena_game import IllegalActionError, RulesError, State
from arena_game.contract import MOST_SEATS
from arena_game.ranking import competition_ranks
from engine.conformance.trial import FlawError, Trial, as_text, quoted, require_same, snapshot

EXACT_IN_JSON = 2**53  # JavaScript reads a larger whole number wrongly


def check_play(trial: Trial) -> None:
    """There are distinct legal actions until the game ends with a proper result."""
    for state in trial.every_position():
        if state.players != trial.players or list(state.actions) != trial.moves:
            raise FlawError(
                f"`players` must be {trial.players}, and `actions` must list the moves so far. "
                f"They are {quoted(state.players)} and {quoted(state.actions)}."
            )
        if not state.over:
            _check_turn(state)
    if state.legal_actions():
        raise FlawError("The game is over, but it has legal actions.", state.legal_actions)
    _check_ranks(state)
    _check_scores(state, trial.game.points_at(trial.players))


def _check_turn(state: State) -> None:
    if type(state.seat) is not int or state.seat not in range(state.players):
        raise FlawError(f"Seat {state.seat!r} is to move, but seats are 0 to {state.players - 1}.")
    seen = set()
    for action in state.legal_actions():
        if not (isinstance(action, str) and action.strip() and action.isprintable()):
            wrong = f"An action must be one line of text, but {action!r:.80} is a legal action."
            raise FlawError(wrong, state.legal_actions)
        if action in seen:
            raise FlawError(f"{quoted(action)} is in the legal actions twice.", state.legal_actions)
        seen.add(action)


def _check_ranks(state: State) -> None:
    ranks = state.ranks()
    is_whole = isinstance(ranks, list) and all(type(rank) is int for rank in ranks)
    if not (is_whole and len(ranks) == state.players and ranks == competition_ranks(ranks)):
        raise FlawError(
            f"The ranks are {ranks!r:.80}. They must be a list with a rank for each seat. The best "
            "is 1, and equal ranks leave a gap after them, as in [1, 2, 2, 4].",
            state.ranks,
        )


def _check_scores(state: State, points: tuple[float, float] | None) -> None:
    scores = state.scores()
    if scores is None and not points:
        return
    if not (
        isinstance(scores, list)
        and len(scores) == state.players
        and all(type(score) in (int, float) and math.isfinite(score) for score in scores)
    ):
        wrong = f"The scores are {scores!r:.80}. They must be a list with a number for each seat."
        raise FlawError(wrong, state.scores)
    if points and not points[0] <= min(scores) <= max(scores) <= points[1]:
        wrong = f"The scores are {scores}, but game.toml says that `points` go from"
        raise FlawError(f"{wrong} {points[0]} to {points[1]}.", state.scores)
    if points and any(
        score > other and rank >= others_rank
        for score, rank in zip(scores, state.ranks(), strict=True)
        for other, others_rank in zip(scores, state.ranks(), strict=True)
    ):
        wrong = f"The scores are {scores} and the ranks {state.ranks()}"
        raise FlawError(f"{wrong}, but more points must give a better rank.", state.ranks)


def check_messages(trial: Trial) -> None:
    """Views and events are JSON objects, and later moves change none that was given."""
    given = []
    for state in trial.positions():
        made = len(trial.moves)
        for seat in range(trial.players):
            view = partial(state.view, seat)
            last_event = partial(state.events, seat, max(made - 1, 0))
            _require_object(f"Seat {seat}'s view", view(), view)
            for event in last_event():
                _require_object(f"Seat {seat}'s last event", event, last_event)
            if as_text(state.uncopied_view(seat)) != as_text(view()):
                wrong = f"Seat {seat}'s view changes when it is asked for again, or by"
                raise FlawError(f"{wrong} `uncopied_view`.", view)
            given += [(value := call(), as_text(value), call) for call in (view, last_event)]
    for value, text, call in given:
        if as_text(value) != text:
            wrong = "Later moves changed a view or an event that had been given."
            raise FlawError(f"{wrong} Give copies of the game's own lists.", call)
    for seat in range(trial.players):
        _check_events(state, seat)


def _check_events(state: State, seat: int) -> None:
    events, call = list(state.events(seat)), partial(state.events, seat)
    if len(events) != len(state.actions):
        wrong = f"Seat {seat} has {len(events)} events after {len(state.actions)} actions."
        raise FlawError(f"{wrong} It must have one for each.", call)
    if list(state.events(seat, half := len(events) // 2)) != events[half:]:
        raise FlawError(f"events({seat}, {half}) must leave out the first {half} events.", call)
    for event in events:
        if not (isinstance(event.get("action"), str) and event.get("seat") in range(state.players)):
            wrong = f'Each event needs the "seat" that moved, and an "action": {quoted(event)}.'
            raise FlawError(wrong, call)


def _require_object(name: str, value: object, call: Callable[[], object]) -> None:
    if not isinstance(value, dict):
        raise FlawError(f"{name} must be a dict, and not a {type(value).__name__}.", call)
    if wrong := _not_json(value):
        raise FlawError(
            f"{name} is not JSON: {wrong[0]} is {wrong[1]}. Use only text, numbers, True, False, "
            "None, lists, and dicts whose keys are text.",
            call,
        )


def _not_json(value: object) -> tuple[str, str] | None:
    """The path to the first thing that a bot would not get as it is, and what that is."""
    if value is None or type(value) in (str, bool):
        return None
    if type(value) is int:
        return None if abs(value) <= EXACT_IN_JSON else ("", "too large a number for JavaScript")
    if type(value) is float:
        return None if math.isfinite(value) else ("", repr(value))
    if not isinstance(value, list | tuple | dict):
        return "", f"a {type(value).__name__}"
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        if isinstance(value, dict) and type(key) is not str:
            return f"the key {key!r:.40}", "not text"
        if wrong := _not_json(item):
            inner = f"{wrong[0]} in " if wrong[0].startswith("the key") else ""
            return (f"{inner}[{as_text(key)}]" + ("" if inner else wrong[0])), wrong[1]
    return None


def check_illegal_actions(trial: Trial) -> None:
    """An action that is not legal raises IllegalActionError, and changes nothing."""
    played = trial.finished().actions
    for state in trial.positions():
        before, legal = snapshot(state), list(state.legal_actions())
        attempts = [
            "",
            "no such action",
            "-1",
            *trial.generator.sample(played, min(len(played), 8)),
        ]
        attempts += [form for each in legal[:1] for form in (f"{each} ", each.upper(), f"{each}9")]
        attempts += [each.split()[0] for each in legal[-1:]]
        for action in (each for each in attempts if each not in legal):
            try:
                state.apply(action)
            except IllegalActionError:
                continue
            wrong = f"{quoted(action)} is not legal here, but `apply` accepts it."
            raise FlawError(f"{wrong} It must raise IllegalActionError.", partial(state.apply, ""))
        require_same(before, state, "An illegal action was refused, but it changed the game.")


def check_table_sizes(trial: Trial) -> None:
    """A table of a size that the game does not have raises RulesError."""
    game = trial.game
    for players in sorted({-1, *range(1, MOST_SEATS + 2)} - set(game.table_sizes)):
        deal = partial(game.deal, players, bytes(32))
        try:
            deal()
        except RulesError:
            continue
        wrong = f"The game is for {game.sizes_in_words} seats, but it deals for {players}."
        raise FlawError(f"{wrong} Call self.check_table_size(players) first.", deal)
