"""The scene of any game, made from its views and events. The viewer's plain.js lays it out."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from arena_game import Game, State
from arena_game.contract import HIDDEN, Event, View
from arena_game.drawing import Card, Cell, Grid, Svg
from engine.replay.frames import Board, Choice, Flight
from engine.replay.scene import Scene

VIEWS = "$views"  # a plain board's only key: one view, or one for each seat
SHAPE = "$shape"  # marks a Grid, Card or Svg among plain data
# The table shows these keys of a view in other ways, or they are only for programs.
NOT_SHOWN = re.compile(r"seat|players|opening|legal_ids|(.*_)?tensor")
NUMBERED_OUTCOME = re.compile(r"chance outcome \d+ \((.+)\)")  # as OpenSpiel names some
SVG_WITH_NO_NAMESPACE = re.compile(r"<svg\b(?![^>]*\bxmlns\s*=)")


def shown_keys(view: View) -> object:
    """The drawing of a game that has none: the parts of its view that are for people."""
    shown = {key: value for key, value in view.items() if not NOT_SHOWN.fullmatch(key)}
    if shown.get("observation"):
        shown.pop("information_state", None)  # it adds only the past, which the list of moves tells
    return shown


def tell_event(event: Event, unseen: str = "makes a hidden move") -> str:
    """What the mover did, as far as the event says, and then what else the event holds."""
    words = unseen if event["action"] == HIDDEN else f"chooses “{event['action']}”"
    others = [
        f"{key.replace('_', ' ').capitalize()}: {_in_words(value)}"
        for key, value in event.items()
        if key not in ("seat", "action", "chance") and value not in (None, [])
    ]
    if chance := event.get("chance"):
        others.append(f"Then by chance: {_in_words(chance)}")
    return ". ".join([words, *others])


def _in_words(value: object) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{key} ({_in_words(each)})" for key, each in value.items())
    if isinstance(value, list | tuple):
        return ", ".join(map(_in_words, value)) or "none"
    numbered = NUMBERED_OUTCOME.fullmatch(str(value))
    return numbered[1].replace(":", "") if numbered else str(value)


class PlainScene(Scene):
    """Shows views and tells events as they are, or through the functions of a game's scene.py."""

    opening = "The game begins."

    def __init__(
        self,
        game: Game,
        draw: Callable[[Any], object] = shown_keys,
        tell: Callable[[Any], str | None] = tell_event,
        clicks: Callable[[str], Sequence[str]] | None = None,
    ) -> None:
        self._has_secrets = game.has_secrets
        self._draw, self._tell, self._clicks = draw, tell, clicks

    def board(self, view: View) -> Board:
        return {VIEWS: [_as_data(self._draw(view))]}

    def whole_board(self, state: State) -> Board:
        seats = range(state.players if self._has_secrets else 1)
        return {VIEWS: [_as_data(self._draw(state.view(seat))) for seat in seats]}

    def tell(self, before: Board, event: Event, after: Board) -> tuple[str, list[Flight]]:
        if event["action"] != HIDDEN:
            return self._tell(event) or tell_event(event), []
        # The board may show a move that the event does not name, as when a card is played.
        return tell_event(event) if before == after else tell_event(event, "makes a move"), []

    def choices(self, seat: int, action: str) -> Sequence[Choice]:
        picks = [str(name) for name in self._clicks(action)] if self._clicks else []
        return [Choice(action, action, picks)]

    def prompt(self, legal: Sequence[str]) -> str:
        return "Choose your move."


def _as_data(drawn: object) -> object:
    """A drawing as JSON can hold it, with nothing shared with the game's state."""
    match drawn:
        case None | str() | int() | float():
            return drawn
        case Mapping():
            return {str(key): _as_data(value) for key, value in drawn.items()}
        case list() | tuple():
            return [_as_data(each) for each in drawn]
        case Grid():
            return {
                SHAPE: "grid",
                "rows": [[_cell(each) for each in row] for row in drawn.rows],
                "colour": drawn.colour,
                "row_labels": [str(label) for label in drawn.row_labels],
                "column_labels": [str(label) for label in drawn.column_labels],
                "seat_colours": [str(colour) for colour in drawn.seat_colours],
            }
        case Card():
            return {SHAPE: "card", **_texts(drawn)}
        case Svg():
            # A browser shows nothing of an image that lacks the namespace.
            opening = '<svg xmlns="http://www.w3.org/2000/svg"'
            markup = SVG_WITH_NO_NAMESPACE.sub(opening, drawn.markup.strip(), count=1)
            return {SHAPE: "svg", "markup": markup, "description": drawn.description}
    raise TypeError(
        f"A drawing cannot hold a {type(drawn).__name__} here. "
        "It takes text, numbers, lists, dicts, Grid, Card and Svg."
    )


def _cell(cell: object) -> dict[str, str]:
    if isinstance(cell, Cell):
        return _texts(cell)
    return {} if cell is None else {"text": str(cell)}


def _texts(shape: Cell | Card) -> dict[str, str]:
    return {name: str(value) for name, value in vars(shape).items() if value not in (None, "")}
