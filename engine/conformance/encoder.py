"""Checks of a game's encoder.py."""

import ast
import sys
from collections import Counter
from functools import partial

import numpy as np

from arena_game import Game
from arena_game.catalogue import package_of
from arena_game.encoding import FolderEncoding, encoding_of
from arena_game.folders import ENCODER
from engine.conformance.trial import FlawError, Trial

IN_THE_SANDBOX = {*sys.stdlib_module_names, "arena_game", "numpy"}


def check_encoder(trial: Trial) -> None:
    """Each legal action has a number, and each view always gives the same numbers, in bounds."""
    code = encoding_of(trial.game, trial.players)
    assert isinstance(code, FolderEncoding)
    _check_imports(trial.game)
    if twice := [name for name, count in Counter(code.actions).items() if count > 1]:
        raise _flaw("actions", f"has {twice[0]!r:.60} twice")
    least, most = code.bounds
    seen = []
    for state in trial.positions():
        if not state.over:
            for action in state.legal_actions():
                if (name := code.encoder.listed_as(action, state.seat)) not in code.actions:
                    raise _flaw("actions", f"lacks {name!r:.60}, which is legal here")
        for seat in range(trial.players):
            numbers = code.observe(state, seat)
            if len(wrong := np.flatnonzero(~((least <= numbers) & (numbers <= most)))):
                told = f"gives {numbers[wrong[0]]:g} as number {wrong[0]} for seat {seat}"
                raise _flaw("observe", f"{told}, but `bounds` is {code.bounds}")
            again = partial(code.of_turn, seat, state.view(seat), state.events(seat), ())
            seen.append((numbers, again))
    for numbers, again in reversed(seen):
        Trial.ticks += 1
        if not np.array_equal(again()[0], numbers):
            told = "gives other numbers for the same view later on. It may remember nothing"
            raise _flaw("observe", f"{told} between calls, and may not use chance")


def _check_imports(game: Game) -> None:
    """It must load in a bot's sandbox too."""
    package = package_of(game.slug)
    for line in ast.walk(ast.parse((game.folder / ENCODER).read_bytes())):
        if isinstance(line, ast.ImportFrom):
            start = ".".join(filter(None, [package if line.level else "", line.module]))
            names = [f"{start}.{each.name}" for each in line.names]
        else:
            names = [each.name for each in line.names] if isinstance(line, ast.Import) else []
        for name in names:
            is_rules = f"{name}.".startswith(f"{package}.rules.")
            if not (is_rules or name.partition(".")[0] in IN_THE_SANDBOX):
                raise FlawError(
                    "The encoder imports what bots are not given. It may import only the standard "
                    "library, numpy, arena_game and the game's rules.",
                    code=ast.unparse(line),
                )


def _flaw(method: str, text: str) -> FlawError:
    return FlawError(f"The encoder's `{method}` {text}.")
