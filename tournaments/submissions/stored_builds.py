"""Playing on with what an earlier compiler made of a version, when today's refuses it."""

import logging

from arena_game import GAMES, Game
from engine.programs import Program
from engine.referee import Limits, protocol
from engine.referee.bot import Bot
from engine.referee.faults import FaultError
from tournaments.jobs.sandbox import sandbox
from tournaments.jobs.toolchains import builder
from tournaments.submissions.models import BuildStore, Version

logger = logging.getLogger(__name__)

ROOMY = Limits(move_ms=1000, reserve_ms=30_000, memory_mb=4096)


def adopt_stored_build(version: Version) -> Program | None:
    """The version with a stored build that runs here, which is then this toolchain's own."""
    program, store = version.source.unpacked(), BuildStore(version.source)
    for outcome in store.outcomes():
        candidate = builder().with_build(program, outcome)
        if _makes_a_move(candidate, GAMES[version.bot.game]):
            store.put(builder().key(program), outcome)
            logger.warning("%s does not build here, and plays on with an earlier build.", version)
            return candidate
    return None


def _makes_a_move(program: Program, game: Game) -> bool:
    """A build for another processor, C library or runtime fails before its first reply."""
    players = min(game.table_sizes)
    state = game.deal(players, bytes(32))
    while len(legal := state.legal_actions()) == 1:  # no bot is asked for a forced move
        state.apply(legal[0])
    bot = Bot(program, ROOMY, sandbox())
    bot.start_game(protocol.start(game, players, state.seat, 0, ROOMY))
    try:
        bot.choose(state, legal)
    except FaultError:
        return False
    finally:
        bot.kill()
    return True
