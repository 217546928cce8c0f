"""What a bot said and spent at each move, for its owner to read beside the replay."""

import msgspec

from engine.referee.clock import NS_PER_MS
from engine.referee.log import Log, storable

NOTE_LENGTH = 1_000
LOG_BYTES = 2_000
ENTRY_LENGTH = 50  # what an entry's figures count for against the match's cap


class MoveNote(msgspec.Struct, frozen=True, gc=False):
    deal: int  # from 0, as in the game's record
    leg: int
    at: int  # the index of the action
    ms: float  # the CPU time since the bot's last reply
    note: str
    log: str  # the end of what the bot has written since its last reply


class Notebook:
    """Keeps the moves that had a note or log text, or took a millisecond, until it is full."""

    def __init__(self, log: Log, room: int) -> None:
        self.moves: list[MoveNote] = []
        self.deal = self.leg = 0
        self.log = log
        self._log_seen = 0
        self._room = room
        self._place: tuple[int, int, int] | None = None  # of the last entry

    def start_process(self) -> None:
        """What an earlier process wrote as it ended belongs to no move."""
        self._log_seen = self.log.written

    def add(self, at: int, cpu_ns: int, note: str = "") -> None:
        if self._place == (self.deal, self.leg, at):
            return  # a reply that then proved to be a fault
        logged = self.log.written - self._log_seen
        if self._room <= 0 or not (note or logged or cpu_ns >= NS_PER_MS):
            return
        self._log_seen = self.log.written
        log = "…" * (logged > LOG_BYTES) + self.log.end(min(logged, LOG_BYTES))
        note = storable(note[:NOTE_LENGTH].encode(errors="replace"))
        self._place = (self.deal, self.leg, at)
        self._room -= ENTRY_LENGTH + len(note) + len(log)
        ms = round(cpu_ns / NS_PER_MS, 1)
        self.moves.append(MoveNote(self.deal, self.leg, at, ms, note, log))
