"""The rules page of an OpenSpiel game that has no README.md, in Markdown."""

import re
from textwrap import dedent, indent
from typing import TYPE_CHECKING, Any

from . import library, version

if TYPE_CHECKING:
    from .game import SpielGame

ACTIONS_SHOWN = 12


def rules_page(game: "SpielGame") -> str:
    variant = game.variants[game.table_sizes[0]]
    state = game.deal(variant.players, bytes(32))
    view: Any = state.view(state.seat)
    parts = [f"# {game.title}", game.summary, "\n".join(f"- {fact}" for fact in _facts(game))]
    if description := _description(variant.name):
        parts += ["## Rules", "OpenSpiel's source describes the game so:", _block(description)]
    parts += [
        "## What your bot gets",
        "[OpenSpiel's games](../openspiel.md#what-a-bot-gets) explains each part. "
        f"This is the first turn of one deal, for seat {state.seat}.",
    ]
    for key in ("observation", "information_state"):
        if view.get(key, "").strip():
            parts += [f'`view["{key}"]`:', _block(view[key])]
    if variant.tensor:
        shape = " × ".join(map(str, variant.tensor_shape))
        parts.append(f'`view["tensor"]` is OpenSpiel\'s `{variant.tensor}`: {shape} numbers.')
    legal = state.legal_actions()
    some = f"The first {ACTIONS_SHOWN} of the {len(legal)}" if legal[ACTIONS_SHOWN:] else "The"
    parts += [f"{some} legal actions:", _block("\n".join(legal[:ACTIONS_SHOWN]))]
    parts += [
        "## The same game in OpenSpiel",
        f"With version {version()}:",
        _block(
            "\n".join(
                f'pyspiel.load_game("{each.spiel}")  # {size} seats'
                for size, each in game.variants.items()
            )
        ),
    ]
    return "\n\n".join(parts)


def _facts(game: "SpielGame") -> list[str]:
    variant = game.variants[game.table_sizes[0]]
    scoring = "The seat with the highest score wins."
    if points := game.points_at(variant.players):
        scoring = f"Every point counts. A seat scores from {points[0]:g} to {points[1]:g}"
        scoring += f" at a table of {variant.players}." if game.table_sizes[1:] else "."
    facts = [f"It is for {game.sizes_in_words} seats.", scoring]
    if variant.hides_state:
        facts.append("Each seat sees only a part of the game.")
    if variant.is_simultaneous:
        facts.append("Seats choose at the same time: nobody sees a move until all have chosen.")
    if not game.has_chance:
        facts.append("It has no chance, so each deal begins with a few random moves.")
    return [*facts, f"A game ends after {game.move_cap:,} actions at most."]


def _description(name: str) -> str:
    """The comments that open the game's C++ header, which is in the package, but the licence."""
    compiled = library()
    assert compiled
    for header in sorted(compiled.parent.glob(f"open_spiel/game*/**/{name}.h")):
        text = header.read_text(encoding="utf-8", errors="replace").partition("\nnamespace")[0]
        comments = [each for each in re.findall(r"(?m)(?:^//.*\n)+", text) if "License" not in each]
        return "\n".join(dedent(re.sub(r"(?m)^//", "", each)) for each in comments)
    return ""


def _block(text: str) -> str:
    return indent(text.strip("\n"), "    ")
