"""A contender through a whole match: its processes one after another, its log and its faults."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack

from msgspec.structs import replace

from arena_game.contract import GameError, State
from engine.programs import Program, params_of
from engine.records import FaultKind
from engine.referee import protocol
from engine.referee.clock import Limits
from engine.referee.connection import Connection
from engine.referee.faults import FaultError, FaultReport, explanation_of
from engine.referee.game_errors import game_code
from engine.referee.log import Log
from engine.referee.notes import Notebook
from engine.sandbox import HostError, Launcher

FAULTS_PER_LEG = 3


def never_stop() -> None:
    """The default `check`, which never stops the game."""


class Bot:
    """Speaks the protocol for a program. A process is started only when there is a turn for it."""

    def __init__(
        self,
        program: Program,
        limits: Limits,
        launcher: Launcher,
        check: Callable[[], None] = never_stop,
    ) -> None:
        self.log = Log()
        self.notes = Notebook(self.log, limits)
        self.faults: list[FaultReport] = []
        self.forfeits = 0
        self.decisions = 0
        self.seconds = 0.0
        self.starts: list[float] = []  # of those seconds, each process's until its first reply
        self._program = program
        self._params = params_of(program)
        self._limits = limits
        self._launcher = launcher
        self._check = check
        self._running = ExitStack()
        self._connection: Connection | None = None
        self._outbox: tuple[protocol.Message, ...] = ()  # held back, to go with the next turn
        self._seat = 0
        self._events_told = 0

    def forfeit(self, leg: int) -> FaultKind | None:
        """Give up a game if the leg has seen too many faults, and name the last of them."""
        if len(self.faults) < FAULTS_PER_LEG or self.faults[-FAULTS_PER_LEG].leg != leg:
            return None
        self.forfeits += 1
        return self.faults[-1].kind

    def start_game(self, start: protocol.Start) -> None:
        self._outbox += (replace(start, params=self._params),)
        self._seat = start.seat
        self._events_told = 0
        if self._connection:
            self._connection.clock.start_game()

    def choose(self, state: State, legal: Sequence[str]) -> str:
        """The bot's legal action. Raises FaultError, GameError or HostError."""
        connection = self._connection or self._connect()
        try:
            turn = protocol.Turn(
                state.uncopied_view(self._seat),
                state.events(self._seat, self._events_told),
                legal,
                connection.clock.time_ms,
            )
            messages = protocol.encode_lines((*self._outbox, turn))
        except Exception as error:
            raise GameError.of(error) from error
        self._events_told = at = len(state.actions)
        self._outbox = ()
        self.decisions += 1
        try:
            return connection.ask(messages, legal, at)
        except OSError as error:
            raise _lost(error) from error

    def pause(self) -> None:
        """Keep the bot from running until its next turn."""
        if self._connection:
            try:
                self._connection.pause()
            except OSError as error:
                raise _lost(error) from error

    def fail(self, fault: FaultError, *, deal: int, leg: int, at: int) -> None:
        """Note a fault, and kill the process that made it."""
        assert self._connection
        log_end = self._connection.log_end()
        self.notes.add(at, self._connection.clock.move_ns)
        last_words = self._connection.output.decode(errors="replace") + "\n" + log_end
        explanation = explanation_of(fault, last_words, self._program.definition)
        self.faults.append(FaultReport(fault.kind, deal, leg, at, explanation, log_end))
        self.kill()

    def end_game(self, state: State, ranks: list[int], scores: list[float] | None) -> None:
        """Tell the result with the next message. The caller must catch the game's errors."""
        events = state.events(self._seat, self._events_told)
        self._outbox += (protocol.End(events, ranks, scores),)

    def end_leg(self) -> None:
        """End the process, since it could remember the deals in the next leg."""
        if self._connection:
            with game_code():  # the last events may not be JSON
                messages = protocol.encode_lines(self._outbox)
            try:
                self._connection.hang_up(messages)
            except OSError as error:
                raise _lost(error) from error
        self.kill()

    def kill(self) -> None:
        if self._connection:
            self.seconds += self._connection.clock.spent_seconds
            self.starts.append(self._connection.clock.start_seconds)
        self._connection = None
        self._outbox = ()
        self._running.close()

    def _connect(self) -> Connection:
        launch = self._launcher.launch(self._program, self._limits.memory_mb)
        process = self._running.enter_context(launch)
        self._connection = Connection(process, self._program, self._limits, self.notes, self._check)
        return self._connection


def _lost(error: OSError) -> HostError:
    return HostError(f"The referee lost hold of a bot's process: {error}.")
