"""Sending a game's frames to the viewer."""

from collections.abc import Collection

import msgspec
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from msgspec.structs import replace

from arena_game import RulesError
from engine.records import GameRecord, check_record
from engine.replay import replay_of
from engine.replay.changes import changes
from tournaments.games.known import UnavailableError, rules_of

NO_REPLAY = "So this game cannot be replayed. Its result stands, and its record can be downloaded."


def json_response(value: object) -> HttpResponse:
    return HttpResponse(msgspec.json.encode(value), content_type="application/json")


def require_replayable(record: GameRecord, edition: int) -> None:
    """Raise UnavailableError unless today's rules give the very game that was played."""
    try:
        game = rules_of(record.game, edition, record.players)
    except UnavailableError as error:
        raise UnavailableError(f"{error} {NO_REPLAY}") from None
    try:
        check_record(record)
    except RulesError:  # a change too rare to show in the sample games
        raise UnavailableError(f"The rules of {game.title} have changed. {NO_REPLAY}") from None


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
