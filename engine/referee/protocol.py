"""The messages between referee and bot: one JSON object a line."""

import json
from collections.abc import Sequence
from contextlib import suppress

import msgspec

from arena_game.contract import Event, Game, View
from engine.languages import Language
from engine.programs import Params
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
    params: Params = {}


class Turn(msgspec.Struct, tag_field="type", tag="turn", gc=False):
    view: View
    events: Sequence[Event]
    legal: Sequence[str]
    time_ms: int


class End(msgspec.Struct, tag_field="type", tag="end", omit_defaults=True):
    events: Sequence[Event]
    ranks: list[int]
    scores: list[float] | None = None


Message = Start | Turn | End

encode_lines = msgspec.json.Encoder().encode_lines


def start(game: Game, players: int, seat: int, bot_seed: int, limits: Limits) -> Start:
    return Start(VERSION, game.slug, players, seat, bot_seed, limits.move_ms, limits.reserve_ms)


def read_reply(line: bytes, language: Language) -> tuple[str, str]:
    """The action in a reply and its note, or a FaultError."""
    # Unlike msgspec, json takes NaN and half an emoji, neither of which should lose a game.
    with suppress(ValueError, RecursionError):
        reply = json.loads(line.decode())
        if isinstance(reply, dict) and isinstance(reply.get("action"), str):
            note = "" if reply.get("note") is None else reply["note"]
            text = note if isinstance(note, str) else json.dumps(note, ensure_ascii=False)
            return reply["action"], text
    raise faults.malformed(line, language)
