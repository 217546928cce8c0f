"""Sending a game's frames to the viewer."""

from collections.abc import Collection

import msgspec
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from msgspec.structs import replace

from engine.records import GameRecord
from engine.replay import replay_of


def json_response(value: object) -> HttpResponse:
    return HttpResponse(msgspec.json.encode(value), content_type="application/json")


def frames_response(request: HttpRequest, record: GameRecord, own: Collection[int]) -> HttpResponse:
    """From the perspective of `?seat=`, if given. Only the `own` seats' legal actions are told."""
    seat = request.GET.get("seat")
    if seat and seat not in map(str, range(record.players)):
        raise BadRequest("The game has no such seat.")
    replay = replay_of(record, int(seat) if seat else None)
    frames = [
        replace(frame, legal=frame.legal if frame.to_move in own else (), choices=(), prompt="")
        for frame in replay.frames
    ]
    return json_response(replace(replay, frames=frames))
