"""The bots of a game in which a person has a seat. They can take it up at any move."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

from arena_game.contract import Game, State
from engine.programs import Program
from engine.records import FaultMark
from engine.referee import protocol, seeds
from engine.referee.affinity import pinned
from engine.referee.bot import Bot, never_stop
from engine.referee.clock import Limits
from engine.referee.faults import FaultError
from engine.referee.scoring import rank_faults_last
from engine.sandbox import Launcher

DEAL = 0  # chance derives from the seed as for the first deal of a match


def deal(game: Game, players: int, seed: bytes) -> State:
    return game.deal(players, seeds.deal_seed(seed, DEAL))


@dataclass
class Opponents:
    seed: bytes
    bots: dict[int, Bot] = field(default_factory=dict)  # by seat

    def move(self, state: State, faults: list[FaultMark]) -> None:
        """Make one action for the bot to move, and add any fault. No bot runs on afterwards."""
        legal, seat, at = state.legal_actions(), state.seat, len(state.actions)
        if len(legal) == 1:
            state.apply(legal[0])
        elif any(fault.seat == seat for fault in faults):
            state.apply(seeds.stand_in(self.seed, at, seat).choice(legal))
        else:
            bot = self.bots[seat]
            try:
                state.apply(bot.choose(state, legal))
                bot.pause()
            except FaultError as fault:
                bot.kill()
                faults.append(FaultMark.of_fault(seat, fault.kind, at))
                self.move(state, faults)

    def end(self, state: State, faults: list[FaultMark]) -> None:
        ranks = rank_faults_last(state.ranks(), [fault.seat for fault in faults])
        for bot in self.bots.values():
            bot.end_game(state, ranks, state.scores())
            bot.end_leg()


@contextmanager
def seated(
    game: Game,
    programs: Mapping[int, Program],
    *,
    seed: bytes,
    limits: Limits,
    launcher: Launcher,
    check: Callable[[], None] = never_stop,
) -> Iterator[Opponents]:
    """`programs` is by seat, for all but the person's. No process outlives the block.

    A bot's first turn tells it every event so far. `check` is as for `play_match`.
    """
    opponents, players = Opponents(seed), len(programs) + 1
    with pinned(None), ExitStack() as cleanup:
        for seat, program in programs.items():
            bot = opponents.bots[seat] = Bot(program, limits, launcher, check)
            cleanup.callback(bot.kill)
            bot_seed = seeds.bot_seed(seed, DEAL, seat)
            bot.start_game(protocol.start(game, players, seat, bot_seed, limits))
        yield opponents
