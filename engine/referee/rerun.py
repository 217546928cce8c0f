"""Puts the turns of recorded games to a bot again, to see what it would choose now."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass

from msgspec.structs import replace

from arena_game import GAMES
from arena_game.contract import State, View
from engine.programs import Params, Program
from engine.records import GameRecord
from engine.referee import protocol
from engine.referee.affinity import pinned
from engine.referee.bot import Bot
from engine.referee.clock import Clock, Limits
from engine.referee.faults import FaultError, FaultReport
from engine.referee.game_errors import game_code
from engine.referee.scoring import final_ranks
from engine.sandbox import Launcher


@dataclass(frozen=True, slots=True)
class Answer:
    at: int  # the index of the action
    view: View
    legal: Sequence[str]
    action: str | None  # None after a fault
    fault: FaultReport | None
    note: str
    log: str


def rerun_leg(
    games: Iterable[tuple[GameRecord, int]], program: Program, limits: Limits, launcher: Launcher
) -> Generator[list[Answer] | None, None, None]:
    """Ask one process for its answers in each record and seat, as in a match. None for a forfeit.

    Whatever the bot answers, a game goes on as recorded. A fault ends its answers in that game.
    """
    bot = Bot(program, limits, launcher)
    with pinned(None), ExitStack() as cleanup:
        cleanup.callback(bot.kill)
        for record, seat in games:
            yield None if bot.forfeit(0) else list(answers_in(bot, record, seat, limits))


def answers_in(bot: Bot, record: GameRecord, seat: int, limits: Limits) -> Iterator[Answer]:
    """The bot's answers in one seat of a game, up to any fault."""
    state, start = _beginning(record, seat, limits)
    bot.notes.deal += 1
    bot.start_game(start)
    for at, legal in _choices(state, record, seat):
        action = fault = None
        try:
            action = bot.choose(state, legal)
        except FaultError as error:
            bot.fail(error, deal=bot.notes.deal, leg=0, at=at)
            fault = bot.faults[-1]
        said = bot.notes.moves.pop() if bot.notes.moves else None
        note, log = (said.note, said.log) if said else ("", "")
        with game_code():
            view = state.view(seat)
        yield Answer(at, view, legal, action, fault, note, log)
        if fault:
            return
    bot.pause()
    with game_code():
        bot.end_game(state, final_ranks(record), state.scores())


def input_lines(
    record: GameRecord, seat: int, params: Params, limits: Limits
) -> Iterator[tuple[int | None, bytes]]:
    """Each line that a bot is sent in one seat of a game, and for a turn the index of its action.

    Every turn has the `time_ms` of a bot that has drawn nothing from its reserve.
    """
    state, start = _beginning(record, seat, limits)
    yield None, protocol.encode_lines([replace(start, params=params)])
    told, time_ms = 0, Clock(limits).time_ms
    with game_code():
        for at, legal in _choices(state, record, seat):
            turn = protocol.Turn(
                state.uncopied_view(seat), state.events(seat, told), legal, time_ms
            )
            yield at, protocol.encode_lines([turn])
            told = at
        end = protocol.End(state.events(seat, told), final_ranks(record), state.scores())
        yield None, protocol.encode_lines([end])


def _beginning(record: GameRecord, seat: int, limits: Limits) -> tuple[State, protocol.Start]:
    game = GAMES[record.game]
    with game_code():
        state = game.replay(record.players, record.chance)
    bot_seed = record.bot_seeds[seat] if record.bot_seeds else 0
    return state, protocol.start(game, record.players, seat, bot_seed, limits)


def _choices(state: State, record: GameRecord, seat: int) -> Iterator[tuple[int, Sequence[str]]]:
    """Play the record out on the state, and wait at each of the seat's choices."""
    for at, recorded in enumerate(record.actions):
        with game_code():
            legal = state.legal_actions()
        if state.seat == seat and len(legal) > 1:
            yield at, legal
        with game_code():
            state.apply(recorded)
