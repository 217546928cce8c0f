"""Game records: one JSON object a line, which replays with no random generator.

docs/records.md describes the format.
"""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import Annotated, Self, TypedDict, Unpack

import msgspec

from arena_game import GAMES, Game, RulesError, State

FORMAT = 1
CHUNK_BYTES = 256 * 1024

Index = Annotated[int, msgspec.Meta(ge=0)]


class RecordError(RulesError):
    """A record is not a true account of a game."""


class MissingGameError(RecordError):
    """A record's game is not installed, so nothing can be said of the record."""


def require_installed(slug: str) -> None:
    if slug not in GAMES:
        raise MissingGameError(
            f"The game {slug!r:.40} is not one of {', '.join(GAMES)}. Install the tools of the "
            "arena that has it, or set ARENA_GAMES to the folder that holds it."
        )


class FaultKind(StrEnum):
    TIMEOUT = "timeout"
    CRASH = "crash"
    ILLEGAL = "illegal"
    BAD_REPLY = "bad-reply"
    MEMORY = "memory"


class FaultMark(msgspec.Struct, frozen=True, omit_defaults=True):
    seat: int
    kind: str
    at: int  # the index of the first action that the referee made for the seat
    forfeit: bool | None = None  # stated only where `at` is 0, and not in older records

    @classmethod
    def of_fault(cls, seat: int, kind: FaultKind, at: int) -> Self:
        return cls(seat, kind.value, at, forfeit=None if at else False)

    @classmethod
    def of_forfeit(cls, seat: int, kind: FaultKind) -> Self:
        return cls(seat, kind.value, 0, forfeit=True)

    @property
    def is_forfeit(self) -> bool:
        """Whether the bot gave up the game unplayed.

        Older records do not say. In their games only seat 0 can fail at action 0.
        """
        return self.at == 0 and (self.seat != 0 if self.forfeit is None else self.forfeit)


class MatchFields(TypedDict, total=False):
    deal: int
    leg: int
    bots: list[str]
    bot_seeds: list[int]
    faults: list[FaultMark]
    contenders: list[int] | None


class GameRecord(msgspec.Struct, frozen=True, omit_defaults=True):
    """One finished game.

    Ranks and scores are by seat and by the rules alone: faults do not change them.
    """

    format: int
    game: str
    players: int
    chance: list[str]
    actions: list[str]
    ranks: list[int]
    scores: list[int | float] | None = None  # with both types, whole numbers stay whole
    deal: Index | None = None
    leg: Index | None = None
    bots: list[str] | None = None
    faults: list[FaultMark] | None = None
    bot_seeds: list[int] | None = None  # as each seat was sent it, so that a game can be rerun
    contenders: list[int] | None = None  # by seat; read it through engine.referee.seating
    first_deal: Index | None = None  # of its part, if the leg was cut into parts; None for 0

    @classmethod
    def of(cls, game: Game, state: State, **match_fields: Unpack[MatchFields]) -> Self:
        """The record of a finished game."""
        return cls(
            format=FORMAT,
            game=game.slug,
            players=state.players,
            chance=state.chance,
            actions=state.actions,
            ranks=state.ranks(),
            scores=state.scores(),
            **match_fields,
        )


class BadLine(msgspec.Struct, frozen=True):
    line: int  # from 1
    reason: str


class Verification(msgspec.Struct, frozen=True):
    ok: int
    bad: list[BadLine]


class _Header(msgspec.Struct):
    format: int


def encode_records(records: Iterable[GameRecord]) -> bytes:
    return msgspec.json.Encoder().encode_lines(records)


def encode_in_chunks(records: Iterable[object]) -> Iterator[bytes]:
    """Encode records a few whole lines at a time, so that a long match is never all in memory."""
    chunk = bytearray()
    for record in records:
        chunk += msgspec.json.encode(record) + b"\n"
        if len(chunk) >= CHUNK_BYTES:
            yield bytes(chunk)
            chunk.clear()
    if chunk:
        yield bytes(chunk)


def decode_record(line: str | bytes) -> GameRecord:
    """Read one line, or raise RecordError."""
    try:
        # Check the format's number first, as another format may have other fields.
        number = msgspec.json.decode(line, type=_Header).format
        if number != FORMAT:
            raise RecordError(f"Format {number} is unknown: only format {FORMAT} can be read.")
        return msgspec.json.decode(line, type=GameRecord)
    except msgspec.ValidationError as error:
        raise RecordError(f"The line is not a game record: {error}.") from error
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise RecordError(f"The line is not valid JSON: {error}.") from error


def replay(record: GameRecord) -> State:
    """The position after the record's last action. Raises RulesError if it cannot be reached."""
    require_installed(record.game)
    state = GAMES[record.game].replay(record.players, record.chance)
    for index, action in enumerate(record.actions):
        if state.over:
            raise RecordError(f"actions[{index}] comes after the end of the game.")
        try:
            state.apply(action)
        except RulesError as error:
            raise RecordError(f"actions[{index}], by seat {state.seat}: {error}") from error
    return state


def check_record(record: GameRecord) -> None:
    """Raise RulesError unless the record is a true account of a whole game."""
    _check_result(record, replay(record))
    _check_match_fields(record)


def verify_lines(lines: Iterable[str | bytes]) -> Verification:
    """Check each line that is not blank against the rules."""
    ok, bad = 0, []
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        try:
            check_record(decode_record(line))
        except RulesError as error:
            bad.append(BadLine(number, str(error)))
        else:
            ok += 1
    return Verification(ok, bad)


def _check_result(record: GameRecord, state: State) -> None:
    if not state.over:
        raise RecordError(f"The game is unfinished after its {len(record.actions)} actions.")
    if len(state.chance) < len(record.chance):
        raise RecordError(f"The chance from chance[{len(state.chance)}] on is never used.")
    for name, recorded, true in (
        ("ranks", record.ranks, state.ranks()),
        ("scores", record.scores, state.scores()),
    ):
        if recorded != true:
            raise RecordError(
                f"The rules give the {name} as {true or 'none'}, "
                f"but the record has {recorded or 'none'!s:.60}."
            )


def _check_match_fields(record: GameRecord) -> None:
    if record.bots is not None and len(record.bots) != record.players:
        raise RecordError(f"The record names {len(record.bots)} bots for {record.players} seats.")
    if record.bot_seeds is not None and len(record.bot_seeds) != record.players:
        raise RecordError(
            f"The record does not have a bot seed for each of {record.players} seats."
        )
    if record.contenders is not None and sorted(record.contenders) != list(range(record.players)):
        raise RecordError(f"The record does not seat each of {record.players} contenders once.")
    faulted = set()
    for fault in record.faults or ():
        if fault.seat not in range(record.players):
            raise RecordError(f"A fault is marked for seat {fault.seat}, which does not exist.")
        if fault.seat in faulted:
            raise RecordError(f"Seat {fault.seat} has more than one fault.")
        if fault.kind not in list(FaultKind):
            raise RecordError(f"{fault.kind!r:.40} is not a kind of fault.")
        if not 0 <= fault.at <= len(record.actions):
            raise RecordError(f"A fault is marked at action {fault.at}, outside the game.")
        if fault.forfeit and fault.at:
            raise RecordError(f"A forfeit is marked at action {fault.at}, and not at 0.")
        faulted.add(fault.seat)
