"""Sending a game's frames to the viewer."""

from collections.abc import Collection

import msgspec
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from msgspec.structs import replace

from engine.records import GameRecord
from engine.replay import replay_of
from engine.replay.changes import changes


def json_response(value: object) -> HttpResponse:
    return HttpResponse(msgspec.json.encode(value), content_type="application/json")


def frames_response(request: HttpRequest, record: GameRecord, own: Collection[int]) -> HttpResponse:
    """A game's frames, from the perspective of `?seat=` if that is given.

    Each has only the changes to its board, and legal actions only for the `own` seats.
    """
    seat = request.GET.get("seat")
    if seat and seat not in map(str, range(record.players)):
        raise BadRequest("The game has no such seat.")
    replay = replay_of(record, int(seat) if seat else None)
    frames, board = [], None
    for frame in replay.frames:
        sent = frame if frame.to_move in own else replace(frame, legal=(), legal_count=0)
        frames.append(replace(sent, board=changes(board, frame.board)))
        board = frame.board
    return json_response(replace(replay, frames=frames))
