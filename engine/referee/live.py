"""The bots of a game in which a person has a seat. They can take it up at any move."""

from collections.abc import Callable, Iterator, Mapping, Sequence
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
from engine.referee.game_errors import game_code, no_legal_action, past_the_cap
from engine.sandbox import Launcher
from engine.scoring import rank_faults_last

DEAL = 0  # chance derives from the seed as for the first deal of a match


def deal(game: Game, players: int, seed: bytes) -> State:
    with game_code():
        return game.deal(players, seeds.deal_seed(seed, DEAL))


@dataclass
class Opponents:
    game: Game
    seed: bytes
    bots: dict[int, Bot] = field(default_factory=dict)  # by seat

    def move(self, state: State, faults: list[FaultMark]) -> None:
        """Make one action for the bot to move, and add any fault. No bot runs on afterwards."""
        with game_code():
            legal, seat, at = state.legal_actions(), state.seat, len(state.actions)
        if not legal:
            raise no_legal_action(self.game, seat)
        if at >= self.game.move_cap:
            raise past_the_cap(self.game)
        action = legal[0] if len(legal) == 1 else self._choose(state, legal, faults)
        with game_code():
            state.apply(action)

    def end(self, state: State, faults: list[FaultMark]) -> None:
        for bot in self.bots.values():
            with game_code():
                ranks = rank_faults_last(state.ranks(), [fault.seat for fault in faults])
                bot.end_game(state, ranks, state.scores())
            bot.end_leg()

    def _choose(self, state: State, legal: Sequence[str], faults: list[FaultMark]) -> str:
        """The bot's action, or a random one once it has faulted."""
        seat, at = state.seat, len(state.actions)
        if all(fault.seat != seat for fault in faults):
            bot = self.bots[seat]
            try:
                action = bot.choose(state, legal)
            except FaultError as fault:
                bot.kill()
                faults.append(FaultMark.of_fault(seat, fault.kind, at))
            else:
                bot.pause()
                return action
        return seeds.stand_in(self.seed, at, seat).choice(legal)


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
    """Start the bots of a person's game.

    `programs` is by seat, for all but the person's. No process outlives the block.

    A bot's first turn tells it every event so far. `check` is as for `play_match`.
    """
    opponents, players = Opponents(game, seed), len(programs) + 1
    with pinned(None), ExitStack() as cleanup:
        for seat, program in programs.items():
            bot = opponents.bots[seat] = Bot(program, limits, launcher, check)
            cleanup.callback(bot.kill)
            bot_seed = seeds.bot_seed(seed, DEAL, seat)
            bot.start_game(protocol.start(game, players, seat, bot_seed, limits))
        yield opponents
