"""What a bot said and spent at each move, for its owner to read beside the replay."""

import msgspec

from engine.referee.clock import NS_PER_MS, Limits
from engine.referee.log import Log, storable

NOTE_LENGTH = 1_000
LOG_BYTES = 2_000
ENTRY_LENGTH = 50  # what an entry's figures count for against a match's room

LONG_NOTE = f"A note was cut: a move keeps its first {NOTE_LENGTH:,} characters."
LONG_LOG = f"A move's log was cut: a move keeps its last {LOG_BYTES:,} bytes."


class MoveNote(msgspec.Struct, frozen=True, gc=False, omit_defaults=True):
    deal: int  # from 0, as in the game's record
    leg: int
    at: int  # the index of the action
    ms: float  # the CPU time since the bot's last reply
    note: str
    log: str  # the end of what the bot has written since its last reply
    cut: tuple[str, ...] = ()  # for each thing that is missing here, a sentence that says why


class Room:
    """A cap on the characters that a match keeps of one kind of text."""

    def __init__(self, length: int, of: str, parts: int) -> None:
        self._left = length // parts
        used = "those" if parts == 1 else "this part's share"
        self._why = (
            f"The {of} of this game are cut: a match keeps {length:,} characters of them "
            f"for each bot, and this bot has used {used} up."
        )
        self._last_told: tuple[int, int] | None = None

    def take(self, text: str) -> bool:
        """Count the text, if there is still room."""
        if self._left <= 0:
            return False
        self._left -= ENTRY_LENGTH + len(text)
        return True

    def explain(self, deal: int, leg: int) -> list[str]:
        """Say that the room is full, once in each game."""
        is_told, self._last_told = self._last_told == (deal, leg), (deal, leg)
        return [] if is_told else [self._why]


class Notebook:
    """Keeps the moves that had a note or log text, or took a millisecond.

    Notes and logs each have their own room, so that one cannot crowd out the other.
    """

    def __init__(self, log: Log, limits: Limits) -> None:
        self.moves: list[MoveNote] = []
        self.deal = self.leg = 0
        self.log = log
        self._log_seen = 0
        self._for_notes = Room(limits.notes_length, "notes", limits.parts)
        self._for_logs = Room(limits.logs_length, "logs", limits.parts)
        self._for_times = Room(limits.notes_length, "move times", limits.parts)
        self._place: tuple[int, int, int] | None = None  # of the last move that was added

    def start_process(self) -> None:
        """Forget the log text so far.

        What an earlier process wrote as it ended belongs to no move.
        """
        self._log_seen = self.log.written

    def add(self, at: int, cpu_ns: int, note: str = "") -> None:
        if self._place == (self.deal, self.leg, at):
            return  # a reply that then proved to be a fault
        cut: list[str] = []
        note, log = self._kept_note(note, cut), self._kept_log(cut)
        is_kept = bool(note or log) or (
            cpu_ns >= NS_PER_MS and self._fits(self._for_times, "", cut)
        )
        if is_kept or cut:
            self._place = (self.deal, self.leg, at)
            ms = round(cpu_ns / NS_PER_MS, 1)
            self.moves.append(MoveNote(self.deal, self.leg, at, ms, note, log, tuple(cut)))

    def _kept_note(self, note: str, cut: list[str]) -> str:
        kept = storable(note[:NOTE_LENGTH].encode(errors="replace"))
        if not note or not self._fits(self._for_notes, kept, cut):
            return ""
        if len(note) > NOTE_LENGTH:
            cut.append(LONG_NOTE)
        return kept

    def _kept_log(self, cut: list[str]) -> str:
        logged, self._log_seen = self.log.written - self._log_seen, self.log.written
        kept = self.log.end(min(logged, LOG_BYTES))
        if not logged or not self._fits(self._for_logs, kept, cut):
            return ""
        if logged > LOG_BYTES:
            cut.append(LONG_LOG)
            return f"…{kept}"
        return kept

    def _fits(self, room: Room, text: str, cut: list[str]) -> bool:
        """Whether the text fits under the cap. If not, the reason is added to `cut`."""
        if room.take(text):
            return True
        cut += room.explain(self.deal, self.leg)
        return False
