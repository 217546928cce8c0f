"""The bots of `arena league`, from what was typed."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from arena_game import Game
from engine.league.sweeps import MOST_BOTS, Sweep, combinations_of, read_sweep
from engine.programs import Params, Program, ProgramError, house_program, params_of
from engine.programs.params import as_json, written
from engine.referee import Contender
from engine.results import bot_id
from tournaments.cli import local
from tournaments.cli.terminal import refuse


class Entrants(NamedTuple):
    """By bot. Copies of one program, with the same parameters, are one bot with several names."""

    ids: list[str]
    contenders: list[Contender]
    names: list[list[str]]
    candidates: list[int]  # those of which the best is wanted
    anchor: int | None
    sweeps: list[Sweep]
    swept: dict[int, Params]  # each variant's values in the sweeps
    as_typed: dict[str, Program]  # by what was typed, before any sweep

    def differ_only_in(self, name: str, bots: Collection[int]) -> bool:
        """Whether these are variants in which every other swept parameter is the same."""
        if not all(bot in self.swept for bot in bots):
            return False
        return len({as_json({**self.swept[bot], name: 0}) for bot in bots}) == 1


def read_entrants(game: Game, typed: Sequence[str], typed_sweeps: Sequence[str]) -> Entrants:
    typed = list(dict.fromkeys(typed))
    _require_few(len(typed))
    first, *others = (local.read_bot(game, name) for name in typed)
    try:
        sweeps = list(map(read_sweep, typed_sweeps))
        variants = [(_variant(first, values), values) for values in combinations_of(sweeps)]
    except ProgramError as error:
        refuse(f"--sweep: {error}")
    local.warn_of_unread(first.name, first.program, [sweep.name for sweep in sweeps])

    given = [(bot_id(each.program), each) for each in (*(each for each, _ in variants), *others)]
    ids = sorted({content for content, _ in given})  # so the order of typing changes nothing
    _require_few(len(ids))
    if len(ids) < 2:
        refuse(
            "A league needs at least two different bots. "
            f"Add {local.house_rival(game)}, or variants with --sweep."
        )
    copies = [[each for content, each in given if content == wanted] for wanted in ids]
    names = [list(dict.fromkeys(each.name for each in same)) for same in copies]
    swept = {ids.index(given[at][0]): values for at, (_, values) in enumerate(variants) if values}
    # A house bot is there to be compared with, unless the author has only one bot of their own.
    own = [bot for bot, same in enumerate(copies) if not all(map(_is_house_bot, same))]
    candidates = list(swept) or (own if len(own) > 1 else list(range(len(ids))))
    anchor_id = bot_id(house_program(game.slug, game.anchor))
    anchor = ids.index(anchor_id) if anchor_id in ids else None
    contenders = [same[0] for same in copies]
    as_typed = {name: each.program for name, each in zip(typed, (first, *others), strict=True)}
    return Entrants(ids, contenders, names, candidates, anchor, sweeps, swept, as_typed)


def _variant(bot: Contender, values: Params) -> Contender:
    for name in values.keys() & bot.program.overrides.keys():
        raise ProgramError(f"{name} is swept, so leave it out of {bot.name}.")
    program = replace(bot.program, overrides={**bot.program.overrides, **values})
    params_of(program)  # all together, they may be too long
    typed = "".join(f",{name}={written(value)}" for name, value in values.items())
    return Contender(bot.name + typed, program)


def _is_house_bot(bot: Contender) -> bool:
    return bot.name.startswith(local.HOUSE_PREFIX) and not bot.program.overrides


def _require_few(bots: int) -> None:
    if bots > MOST_BOTS:
        refuse(f"A league takes at most {MOST_BOTS} bots, and these are {bots:,}.")
