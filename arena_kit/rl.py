"""Training a bot: environments, examples from records, and a trained policy as a bot.

The manual is docs/training.md. In the arena's sandbox there are only `as_bot` and `encoding`,
which need nothing but numpy.
"""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, SupportsIndex

from arena_game.encoding import Mask, NoEncoderError, Observation, encoding

from .turn import Chooser, View, current_turn

if TYPE_CHECKING:
    from engine.training.all_seats import AllSeatsEnv
    from engine.training.examples import Example
    from engine.training.one_seat import OneSeatEnv
    from engine.training.rivals import RivalGiven

__all__ = ["NoEncoderError", "as_bot", "encoding", "env", "examples", "gym_env"]

Policy = Callable[[Observation, Mask], SupportsIndex]


def env(game: str, players: int = 2, *, render_mode: str | None = None) -> "AllSeatsEnv":
    """A PettingZoo AEC environment. An agent observes an `observation` and an `action_mask`."""
    _require("pettingzoo", "gymnasium")
    from engine.training.all_seats import AllSeatsEnv

    return AllSeatsEnv(encoding(game, players), render_mode)


def gym_env(
    game: str,
    rivals: "RivalGiven | Sequence[RivalGiven] | None" = None,
    players: int = 2,
    *,
    seat: int | None = None,
    render_mode: str | None = None,
    no_sandbox: bool = False,
) -> "OneSeatEnv":
    """A Gymnasium environment against bots, with the mask in `info["action_mask"]`.

    A rival is "house:NAME", a bot's path, or a function `choose(view, legal)`. Each game draws its
    rivals from those given. By default it is the house bot that anchors the game's ratings.
    """
    _require("gymnasium")
    from engine.training.one_seat import OneSeatEnv
    from engine.training.rivals import rival_maker

    code = encoding(game, players)
    rivals = f"house:{code.game.anchor}" if rivals is None else rivals
    if isinstance(rivals, str) or not isinstance(rivals, Sequence):
        rivals = [rivals]
    makers = [rival_maker(code.game, each, no_sandbox) for each in rivals]
    return OneSeatEnv(code, makers, seat, render_mode)


def examples(
    file: str | os.PathLike[str], game: str, *, bot: str | None = None, players: int | None = None
) -> "Iterator[Example]":
    """Each choice in a file of records, as `(observation, action, action_mask, reward)`.

    `bot` and `players` keep only one bot's choices, and one table size.
    """
    _require()
    from engine.training.examples import examples_in

    return examples_in(Path(file), game, bot, players)


def as_bot(policy: Policy) -> Chooser:
    """Make a bot of `policy(observation, action_mask)`, which gives the number of an action."""

    def choose(view: View, legal: list[str]) -> str:
        turn = current_turn()
        code = encoding(turn.game, turn.start["players"])
        observation, choices = code.of_turn(turn.start["seat"], view, turn.events, legal)
        number = policy(observation, code.mask(choices))
        if not (hasattr(number, "__index__") and number.__index__() in choices):
            raise ValueError(
                f"The policy returned {number!r:.80}, but the mask allows only "
                f"{sorted(choices)!r:.400}."
            )
        return choices[number.__index__()]

    return choose


def _require(*libraries: str) -> None:
    """Raise ImportError, with what to install, unless the tools and these libraries are here."""
    if not Path(__file__).exists():  # the sandbox has the kit as an archive
        raise ImportError("A bot cannot train. In the arena it has only as_bot and encoding.")
    if not all(map(find_spec, libraries)):
        raise ModuleNotFoundError(
            "Training needs the extra `rl`, which is not installed. Run: "
            f"{sys.executable} -m pip install pettingzoo gymnasium"
        )
