"""Giving bots the same positions, and noting what they choose."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from itertools import cycle, islice
from typing import NamedTuple

import msgspec

from arena_game import Game
from engine.programs import Program
from engine.records import GameRecord
from engine.referee import Contender, Limits, play_match, seeds
from engine.referee.affinity import pinned
from engine.referee.bot import Bot, never_stop
from engine.referee.game_errors import game_code
from engine.referee.rerun import answers_in
from engine.sandbox import Launcher

POSITIONS = 600
MOST_DEALS = 60  # for each line-up of house bots, in a game with few choices
SECONDS = 15  # for each run of a bot, and about as long for each line-up
MOST_RUNS = 4  # for a bot that draws lots; two show that it draws none
MOST_FAULTS = 10  # in a run
NO_ANSWER, UNSTEADY = -2, -1  # in place of the index of a legal action


class Positions(NamedTuple):
    """Every choice in these games, seat by seat, as far as `options` goes."""

    records: list[GameRecord]
    starts: list[list[int]]  # the place of each seat's first position, by game
    options: list[int]  # how many actions are legal in each; 0 if the position came before


def make_positions(
    game: Game,
    table_size: int,
    house: Sequence[Program],
    *,
    seed: bytes,
    launcher: Launcher,
    check: Callable[[], None] = never_stop,
) -> Positions:
    """Have the house bots play each other, so that there are both good and odd positions."""
    positions, seen = Positions([], [], []), set[bytes]()
    for first in range(len(house)):
        deadline, wanted = time.monotonic() + SECONDS, POSITIONS * (first + 1) // len(house)

        def add(record: GameRecord, deadline: float = deadline, wanted: int = wanted) -> bool:
            positions.records.append(record)
            positions.starts.append([])
            for options in _options_by_seat(game, record, seen):
                positions.starts[-1].append(len(positions.options))
                positions.options.extend(options)
            return len(positions.options) >= wanted or time.monotonic() > deadline

        seated = islice(cycle(house), first, first + table_size)
        if len(positions.options) < wanted:
            play_match(
                game,
                [Contender("house", program) for program in seated],
                deals=MOST_DEALS,
                first_deal=first * MOST_DEALS,
                seed=seed,
                limits=Limits.of(game),
                launcher=launcher,
                keep_records=False,
                check=check,
                stop_after=add,
            )
    del positions.options[POSITIONS:]
    return positions


@game_code()
def _options_by_seat(game: Game, record: GameRecord, seen: set[bytes]) -> list[list[int]]:
    state = game.replay(record.players, record.chance)
    by_seat: list[list[int]] = [[] for _ in range(record.players)]
    for action in record.actions:
        if len(legal := state.legal_actions()) > 1:
            position = msgspec.json.encode([state.uncopied_view(state.seat), legal])
            by_seat[state.seat].append(0 if position in seen else len(legal))
            seen.add(position)
        state.apply(action)
    return by_seat


def choices_of(
    program: Program,
    positions: Positions,
    *,
    seed: bytes,
    limits: Limits,
    launcher: Launcher,
    check: Callable[[], None] = never_stop,
) -> list[int]:
    """For each position, the index of the action that the bot chose in every run.

    Each bot needs its own `seed`, or two that draw lots would draw the same.
    """
    choices = _run(program, positions, seed, limits, launcher, check)
    for run in range(1, MOST_RUNS):
        again = _run(program, positions, seed + bytes([run]), limits, launcher, check)
        choices = [
            NO_ANSWER if NO_ANSWER in (one, other) else one if one == other else UNSTEADY
            for one, other in zip(choices, again, strict=True)
        ]
        if UNSTEADY not in choices:
            break
    return choices


class _OutOfTimeError(Exception):
    pass


def _run(
    program: Program,
    positions: Positions,
    seed: bytes,
    limits: Limits,
    launcher: Launcher,
    check: Callable[[], None],
) -> list[int]:
    deadline = time.monotonic() + SECONDS

    def check_time() -> None:
        check()
        if time.monotonic() > deadline:
            raise _OutOfTimeError

    bot = Bot(program, limits, launcher, check_time)
    choices = [NO_ANSWER] * len(positions.options)
    with pinned(None), ExitStack() as cleanup, suppress(_OutOfTimeError):
        cleanup.callback(bot.kill)
        for place, choice in _answers(bot, positions, seed, limits):
            if place >= len(choices):
                break
            choices[place] = choice
    return choices


def _answers(
    bot: Bot, positions: Positions, seed: bytes, limits: Limits
) -> Iterator[tuple[int, int]]:
    """The place of each position that the bot answers, with its choice."""
    for deal, record in enumerate(positions.records):
        bot_seeds = [seeds.bot_seed(seed, deal, seat) for seat in range(record.players)]
        reseeded = msgspec.structs.replace(record, bot_seeds=bot_seeds)
        for seat, start in enumerate(positions.starts[deal]):
            for place, answer in enumerate(answers_in(bot, reseeded, seat, limits), start):
                if answer.action is not None:
                    yield place, answer.legal.index(answer.action)
            if len(bot.faults) >= MOST_FAULTS:
                return
