"""Packs every perspective of a game into little space, for a page that has no server to ask.

The viewer's unpack.js is the other half.
"""

import base64
import gzip
from itertools import chain, pairwise

import msgspec

from arena_game import GAMES
from engine.records import GameRecord
from engine.replay.changes import changes
from engine.replay.frame_maker import frames_by_position
from engine.replay.frames import Frame, Replay

# Nobody plays in such a page, and a frame's index is its place in the list.
FIELDS = [f for f in Frame.__struct_fields__ if f not in ("index", "board", "choices", "prompt")]


def pack(record: GameRecord) -> str:
    """Base64 of gzipped JSON: for each move, what changed in each perspective."""
    has_secrets = GAMES[record.game].has_secrets
    positions = frames_by_position(record, [None, *range(record.players if has_secrets else 0)])
    opening = next(positions)
    # The perspectives of one move are much alike, so side by side they compress to little.
    moves = [_encoded([({f: getattr(each, f) for f in FIELDS}, [each.board]) for each in opening])]
    for before, after in pairwise(chain([opening], positions)):
        moves.append(_encoded(list(map(_changes, before, after))))
    replay = Replay(record.game, record.players, record.bots, None, has_secrets, frames=[])
    packed = msgspec.json.encode({"replay": replay, "moves": moves})
    return base64.b64encode(gzip.compress(packed, compresslevel=6, mtime=0)).decode()


def _changes(last: Frame, frame: Frame) -> tuple[dict[str, object], object]:
    """The fields of a frame that differ from the last, and the changes to its board."""
    return (
        {f: value for f in FIELDS if (value := getattr(frame, f)) != getattr(last, f)},
        changes(last.board, frame.board),
    )


def _encoded(value: object) -> msgspec.Raw:
    # At once, so that the garbage collector has no game's worth of lists to look through.
    return msgspec.Raw(msgspec.json.encode(value))
