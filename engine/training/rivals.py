"""The bots that an agent trains against: functions in this process, and programs in their own."""

import ast
import os
import random
import sys
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from arena_game import Game, State
from arena_game.catalogue import import_part
from arena_kit.turn import Chooser, ask
from engine.building import Builder, BuildError
from engine.building.stores import users_own_store
from engine.programs import Params, Program, ProgramError
from engine.programs.typed import HOUSE_PREFIX, typed_program
from engine.referee import Limits, protocol
from engine.referee.bot import FAULTS_PER_LEG, Bot
from engine.referee.faults import FaultError
from engine.sandbox import HostError, Launcher
from engine.sandbox.unsandboxed import Unsandboxed

if TYPE_CHECKING:
    from engine.sandbox import Sandbox

RivalGiven = str | os.PathLike[str] | Chooser


class Rival(ABC):
    """One bot, which has one seat at a time."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.limits = Limits.of(game)
        self.generator = random.Random()

    def start_game(self, players: int, seat: int, seed: int) -> None:
        self.generator.seed(seed)

    def take_turn(self, state: State) -> None:
        """Move until another seat has a choice, or the game is over."""
        seat = state.seat
        while not state.over:
            if len(legal := state.legal_actions()) == 1:
                state.apply(legal[0])
            elif state.seat == seat:
                state.apply(self.choose(state))
            else:
                return

    @abstractmethod
    def choose(self, state: State) -> str: ...

    def end_game(self, state: State) -> None:  # noqa: B027
        """Hear how the game ended."""

    def close(self) -> None:  # noqa: B027
        """End any process. The next game starts another."""


MakeRival = Callable[[], Rival]


class RandomRival(Rival):
    def choose(self, state: State) -> str:
        return self.generator.choice(state.legal_actions())


class FunctionRival(Rival):
    """A bot written with the kit, which is called with no clock."""

    def __init__(self, game: Game, function: Chooser, params: Params | None = None) -> None:
        super().__init__(game)
        self._function = function
        self._params = params

    def take_turn(self, state: State) -> None:
        # The kit's bots draw from `random`, which must follow the game's seed and not disturb
        # the program that is training.
        outer = random.getstate()
        random.seed(self.generator.getrandbits(32))
        try:
            super().take_turn(state)
        finally:
            random.setstate(outer)

    def choose(self, state: State) -> str:
        time_ms = self.limits.move_ms + self.limits.reserve_ms
        return ask(self._function, self.game.slug, state, time_ms, self._params)


class ProgramRival(RandomRival):
    """A bot in any language, on the game's clock. After a fault, its moves are random."""

    def __init__(self, game: Game, name: str, program: Program, launcher: Launcher) -> None:
        super().__init__(game)
        self._name = name
        self._bot = Bot(program, self.limits, launcher)
        self._is_playing = False
        self._faults_in_a_row = 0

    def start_game(self, players: int, seat: int, seed: int) -> None:
        super().start_game(players, seat, seed)
        self._bot.start_game(protocol.start(self.game, players, seat, seed, self.limits))
        self._is_playing = True

    def choose(self, state: State) -> str:
        if self._is_playing:
            try:
                return self._bot.choose(state, state.legal_actions())
            except FaultError as fault:
                self._fail(fault, len(state.actions))
        return super().choose(state)

    def end_game(self, state: State) -> None:
        if self._is_playing:
            self._bot.end_game(state, state.ranks(), state.scores())
            self._bot.notes.moves.clear()  # nobody reads them, and training may go on for days
            self._faults_in_a_row = 0

    def close(self) -> None:
        self._bot.kill()
        self._is_playing = False

    def _fail(self, fault: FaultError, at: int) -> None:
        """One fault must not end hours of training, and a broken rival must not waste them."""
        self._bot.fail(fault, deal=0, leg=0, at=at)
        self._is_playing = False
        self._faults_in_a_row += 1
        report = self._bot.faults.pop()
        told = f"({report.kind}). {report.explanation}\n{report.log_end}".rstrip()
        if self._faults_in_a_row >= FAULTS_PER_LEG:
            raise ProgramError(f"{self._name} has a fault in game after game {told}")
        warnings.warn(f"{self._name} plays on at random after a fault {told}", stacklevel=2)


def rival_maker(game: Game, given: RivalGiven, no_sandbox: bool) -> MakeRival:
    """Find and build a rival. Raises ProgramError or HostError."""
    if callable(given):
        return partial(FunctionRival, game, given)
    if not isinstance(given, str | os.PathLike):
        raise TypeError(f'A rival is "house:NAME", a path or a function, not {given!r:.40}.')
    name, program = typed_program(game.slug, os.fspath(given))
    if not name.startswith(HOUSE_PREFIX):
        launcher = Unsandboxed() if no_sandbox else _sandbox(name)
        return partial(ProgramRival, game, name, _built(name, program, launcher), launcher)
    house = name.removeprefix(HOUSE_PREFIX)
    if not (game.folder / "house" / f"{house}.py").exists():
        if house == "random":
            return partial(RandomRival, game)
    elif _offers_choose(program) and (module := import_part(game.slug, f"house.{house}")):
        return partial(FunctionRival, game, module.choose, program.overrides)
    return partial(ProgramRival, game, name, program, Unsandboxed())  # trusted, as the rules are


def _offers_choose(program: Program) -> bool:
    """Whether it has a `choose(view, legal)`, and can be imported without starting to play."""
    lines = [
        (line.name, *(each.arg for each in line.args.args))
        if isinstance(line, ast.FunctionDef)
        else isinstance(line, ast.If) and ast.unparse(line.test)
        for line in ast.parse(program.files[program.entry]).body
    ]
    return ("choose", "view", "legal") in lines and "__name__ == '__main__'" in lines


def _sandbox(name: str) -> "Sandbox":
    cause = ""
    if sys.platform == "linux":
        from engine.building.installing import users_sandbox
        from engine.sandbox import SandboxError

        try:
            return users_sandbox()
        except SandboxError as error:
            cause = f"\n{error}"
    raise HostError(
        f"There is no sandbox here, so {name} could do all that you can, such as read, change or "
        f"delete your files. If you trust the code, pass no_sandbox=True.{cause}"
    )


def _built(name: str, program: Program, launcher: "Sandbox | Unsandboxed") -> Program:
    if not program.definition.build:
        return program
    try:
        return Builder(launcher, users_own_store()).build(program)
    except BuildError as error:
        raise ProgramError(f"{name}: {error.explanation}\n{error.words}".rstrip()) from error
