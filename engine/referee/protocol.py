"""The messages between referee and bot: one JSON object a line."""

from collections.abc import Sequence

import msgspec

from engine.games.contract import Event, Game, View
from engine.languages import Language
from engine.referee import faults
from engine.referee.clock import Limits

VERSION = 1


class Start(msgspec.Struct, tag_field="type", tag="start"):
    protocol: int
    game: str
    players: int
    seat: int
    bot_seed: int
    move_ms: int
    reserve_ms: int


class Turn(msgspec.Struct, tag_field="type", tag="turn", gc=False):
    view: View
    events: Sequence[Event]
    legal: Sequence[str]
    time_ms: int


class End(msgspec.Struct, tag_field="type", tag="end", omit_defaults=True):
    events: Sequence[Event]
    ranks: list[int]
    scores: list[int] | None = None


class Reply(msgspec.Struct, gc=False):
    action: str


Message = Start | Turn | End

encode_lines = msgspec.json.Encoder().encode_lines
_decode_reply = msgspec.json.Decoder(Reply).decode


def start(game: Game, players: int, seat: int, bot_seed: int, limits: Limits) -> Start:
    return Start(VERSION, game.slug, players, seat, bot_seed, limits.move_ms, limits.reserve_ms)


def read_action(line: bytes, language: Language) -> str:
    """The action in a reply, or a FaultError."""
    try:
        return _decode_reply(line.decode()).action
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise faults.malformed(line, language) from None
