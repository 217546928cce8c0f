"""The limits of a match, and the time that they leave a bot in one game."""

from dataclasses import dataclass, replace
from typing import Self

from arena_game import Game

NS_PER_MS = 1_000_000
FOREVER_MS = 10**12


@dataclass(frozen=True, slots=True)
class Limits:
    move_ms: int = Game.move_ms  # CPU time for each move; what is not used is lost
    reserve_ms: int = Game.reserve_ms  # CPU time for each game, drawn on by longer moves
    memory_mb: int = Game.memory_mb
    startup_ms: int = 10_000  # more time for the first reply of a process
    idle_ms: int = 2_000  # time asleep, on top of what `Clock.idle` allows
    notes_length: int = 500_000  # characters of notes kept with a bot's moves in a match
    logs_length: int = 2_000_000  # and of log text: enough to print every view of 25 deals
    parts: int = 1  # of a match that is played in parts, which share those two lengths
    grace_ms: int = 0  # more CPU time for each move than the bot is told

    @classmethod
    def of(cls, game: Game, **changes: int) -> Self:
        """The limits that a game's folder sets, with any changes."""
        own = {"move_ms": game.move_ms, "reserve_ms": game.reserve_ms, "memory_mb": game.memory_mb}
        return cls(**own | changes)

    def without_clock(self) -> Self:
        """Limits under which no bot is ever late, though it is told the same times."""
        return replace(self, grace_ms=FOREVER_MS, idle_ms=FOREVER_MS)


class Clock:
    """The clock of one process.

    All the CPU time from one reply to the next is charged to that move.
    """

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._free_ns = (limits.move_ms + limits.grace_ms) * NS_PER_MS
        self._startup_ms = limits.startup_ms
        self.move_ns = 0  # the CPU time of the last move, or of this one when last looked at
        self.start_seconds = 0.0  # that the process took until its first reply
        self._charged_ns = 0
        self._cpu_seen_ns = 0
        self._slept_ms = 0
        self._moves = 0
        self._granted_ms = 0  # to the process, apart from the moves of this game
        self.start_game()

    def start_game(self) -> None:
        self._granted_ms += self._limits.reserve_ms + self._moves * self._limits.move_ms
        self._reserve_ns = self._limits.reserve_ms * NS_PER_MS
        self._moves = 0
        self._idle_ms = 0
        self.time_ms = self._limits.move_ms + self._limits.reserve_ms  # as the bot is told it

    @property
    def allowed_ms(self) -> int:
        """The CPU time that this move may really take."""
        return self.time_ms + self._startup_ms

    @property
    def spent_seconds(self) -> float:
        """All of the process's CPU time and sleep so far."""
        return max(self._charged_ns, self._cpu_seen_ns) / 1e9 + self._slept_ms / 1e3

    def is_overdrawn(self, cpu_ns: int) -> bool:
        """Whether the move is late, now that the process has used `cpu_ns` in all."""
        self._cpu_seen_ns = cpu_ns
        self.move_ns = cpu_ns - self._charged_ns
        return self._excess_ns(cpu_ns) > self._reserve_ns

    def end_move(self, cpu_ns: int) -> bool:
        """Charge a reply, and tell whether it came in time."""
        self.move_ns = move_ns = cpu_ns - self._charged_ns
        if move_ns > self._free_ns:
            if self.is_overdrawn(cpu_ns):
                return False
            self._reserve_ns -= max(0, self._excess_ns(cpu_ns))
            self.time_ms = self._limits.move_ms + self._reserve_ns // NS_PER_MS
        if not self._charged_ns:
            self.start_seconds = cpu_ns / 1e9 + self._slept_ms / 1e3
        if self._startup_ms:
            self._idle_ms = max(0, self._idle_ms - self._startup_ms)
            self._granted_ms += min(self._startup_ms, cpu_ns // NS_PER_MS + self._slept_ms)
            self._startup_ms = 0
        self._charged_ns = cpu_ns
        self._moves += 1
        return True

    def idle(self, ms: int) -> bool:
        """Charge time that the bot spent asleep, and tell whether it may sleep on.

        One game may sleep for twice the CPU time granted. A process may sleep only for the CPU time
        that it has left unused, so a sleeper holds a worker no longer than a thinker can.
        """
        self._idle_ms += ms
        self._slept_ms += ms
        moves_ms = (self._moves + 1) * self._limits.move_ms
        spare_ms = self._limits.idle_ms + self._startup_ms
        return (
            self._idle_ms <= spare_ms + 2 * (self._limits.reserve_ms + moves_ms)
            and self.spent_seconds * 1000 <= spare_ms + self._granted_ms + moves_ms
        )

    def _excess_ns(self, cpu_ns: int) -> int:
        return cpu_ns - self._charged_ns - self._free_ns - self._startup_ms * NS_PER_MS
