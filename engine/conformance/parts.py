"""Checks of what a folder has besides its rules: its scene, its drawing and its house bots."""

import shutil
import subprocess
from contextlib import ExitStack

import msgspec

from arena_game import Game
from bots.house.search_bot import CUT_SHORT, GAME_FAILED
from engine.conformance.trial import FlawError, Trial
from engine.margins import margin_of
from engine.programs import house_program
from engine.records import GameRecord
from engine.referee import Limits, protocol
from engine.referee.bot import Bot
from engine.referee.faults import FaultError
from engine.replay.frame_maker import checked_frames
from engine.sandbox import Launcher

SCRIPT_SECONDS = 20
DECISIONS = 25  # of a house bot in one game; then it is stopped


def check_scene(trial: Trial) -> None:
    """Every position can be shown, to a spectator and to a seat."""
    record = GameRecord.of(trial.game, trial.finished())
    margin_of(record)
    trial.moves = []
    for at, frames in enumerate(checked_frames(record, [None, trial.seed % trial.players])):
        Trial.ticks += 1
        msgspec.json.encode(frames)
        trial.moves += record.actions[at : at + 1]


def check_scripts(game: Game) -> None:
    """The drawing's JavaScript can be parsed, if Node.js is here to say."""
    if node := shutil.which("node"):
        for script in sorted(game.folder.glob("viewer/**/*.js")):
            command = [node, "--input-type=module", "--check"]
            done = subprocess.run(
                command, input=script.read_bytes(), capture_output=True, timeout=SCRIPT_SECONDS
            )
            if done.returncode:
                told = done.stderr.decode(errors="replace").partition("\n    at ")[0]
                code = told.replace("[stdin]", str(script))
                raise FlawError(f"The drawing's {script.name} is not JavaScript.", code=code)


def check_house_bot(trial: Trial, name: str, launcher: Launcher) -> str | None:
    """It plays against random moves with no fault, on the game's own clock. May warn."""
    game, seat = trial.game, trial.seed % trial.players
    limits = Limits.of(game)
    bot = Bot(house_program(game.slug, name), limits, launcher)
    state = trial.deal()
    with ExitStack() as cleanup:
        cleanup.callback(bot.kill)
        bot.start_game(protocol.start(game, trial.players, seat, trial.seed, limits))
        while not state.over and bot.decisions < DECISIONS and len(trial.moves) < game.move_cap:
            action, legal = trial.choose(state, trial.generator), state.legal_actions()
            if state.seat == seat and len(legal) > 1:
                try:
                    action = bot.choose(state, legal)
                except FaultError as fault:
                    bot.fail(fault, deal=0, leg=0, at=len(trial.moves))
                    told = f"house:{name} has a fault ({fault.kind}). {fault.explanation}"
                    raise FlawError(told, code=bot.faults[-1].log_end.rstrip()) from fault
                bot.pause()
                if (said := bot.notes.moves[-1:]) and said[0].note == GAME_FAILED:
                    told = f"The game's code failed while house:{name} tried moves in a sample."
                    raise FlawError(told, code=said[0].log.rstrip())
            trial.moves.append(action)
            trial.apply(state, action)
    if name == game.anchor and any(move.note == CUT_SHORT for move in bot.notes.moves):
        return (
            f"The rules are too slow for house:{name} to finish its search in time. It is the "
            "anchor, so the scale of ratings would depend on the machine's speed. Make the rules "
            "faster, or in game.toml raise `move_ms` or choose another `anchor`."
        )
    return None
