"""Makes frames, from a game in progress or from its record."""

import logging
from collections.abc import Iterator, Sequence

import msgspec

from arena_game import GAMES, Game, GameError, State
from engine.records import FaultMark, GameRecord
from engine.replay.frames import Choice, Flight, Frame, Replay
from engine.replay.loading import scene_of
from engine.replay.plain_scene import PlainScene
from engine.replay.results import result_of, tell_fault
from engine.replay.scene import Scene, listed

MOST_LEGAL_LISTED = 60  # more would make the replay of a game such as go many times larger
DRAWING_FAILED = "The game’s drawing failed, so the position is shown plainly."

logger = logging.getLogger(__name__)


class FrameMaker:
    """Makes one game's frames in order, as one seat knows it or, with no seat, seeing everything.

    For a seat it reads only what a bot in that seat is told, and whose move it is. If a person is
    `playing` that seat, the frames offer its choices. A maker that starts after `since` actions
    cannot tell the last of them in its first frame. If the game's drawing fails, the frames are
    plain from there on, unless the maker is `strict`.
    """

    def __init__(
        self,
        game: Game,
        seat: int | None = None,
        since: int = 0,
        *,
        playing: bool = False,
        strict: bool = False,
    ) -> None:
        self._game, self._seat, self._since = game, seat, since
        self._playing, self._strict = playing, strict
        self._scene: Scene | None = None
        self._last: Frame | None = None

    def frame(self, state: State, faults: Sequence[FaultMark] = ()) -> Frame:
        """The frame of this position. Call it before the first action and after each one."""
        last = self._last
        index = last.index + 1 if last else self._since
        if len(state.actions) != index:
            raise ValueError(f"The next frame is after {index} actions, not {len(state.actions)}.")
        try:
            self._scene = self._scene or scene_of(self._game)
            self._last = self._frame(self._scene, state, faults)
        except Exception as error:
            if self._strict:
                raise GameError.of(error) from error
            # An error in the rules comes again here, and is then raised.
            self._scene = PlainScene(self._game)
            self._last = self._frame(self._scene, state, faults, DRAWING_FAILED)
            logger.warning("%s is drawn plainly. %s", self._game.title, GameError.of(error))
        return self._last

    def _frame(
        self, scene: Scene, state: State, faults: Sequence[FaultMark], *notices: str
    ) -> Frame:
        seat, last, index = self._seat, self._last, len(state.actions)
        board = scene.whole_board(state) if seat is None else scene.board(state.view(seat))
        msgspec.json.encode(board)  # fails here, and not when the frames are sent

        mover, action = None, None
        flights: list[Flight] = []
        if last and (mover := last.to_move) is not None:
            (event,) = state.events(mover if seat is None else seat, last.index)
            words, flights = scene.tell(last.board, event, board)
            action, text = str(event["action"]), f"Seat {mover} {words}."
        else:
            text = _tell_opening(state.opening) if state.opening else scene.opening

        to_move = None if state.over else state.seat
        legal = state.legal_actions() if seat in (None, to_move) else ()
        choices: list[Choice] = []
        if self._playing and seat is not None:
            choices = [choice for each in legal for choice in scene.choices(seat, each)]

        faults = [fault for fault in faults if state.over or _shows_from(fault) <= index]
        told = last.faults if last else ()
        return Frame(
            index=index,
            board=board,
            mover=mover,
            action=action,
            text=text,
            flights=flights,
            to_move=to_move,
            legal=legal if len(legal) <= MOST_LEGAL_LISTED else (),
            legal_count=len(legal),
            choices=choices,
            prompt=scene.prompt(legal) if choices else "",
            faults=tuple(faults),
            notice=" ".join([*notices, *(tell_fault(each) for each in faults if each not in told)]),
            result=result_of(self._game, state, faults) if state.over else None,
        )


def _tell_opening(moves: Sequence[str]) -> str:
    return f"So that games differ, the opening was drawn by lot: {listed(moves)}."


def _shows_from(fault: FaultMark) -> int:
    """The first frame to show a fault: that of the referee's first action, or 0 for a forfeit."""
    return 0 if fault.at == 0 and fault.forfeit is not False else fault.at + 1


def replay_of(record: GameRecord, seat: int | None = None) -> Replay:
    """A right record's frames. Raises ValueError if the game has no such seat."""
    if seat is not None and seat not in range(record.players):
        raise ValueError(f"The game has no seat {seat}.")
    frames = [frame for (frame,) in frames_by_position(record, [seat])]
    has_secrets = GAMES[record.game].has_secrets
    return Replay(record.game, record.players, record.bots, seat, has_secrets, frames)


def frames_by_position(record: GameRecord, seats: Sequence[int | None]) -> Iterator[list[Frame]]:
    """Each position of a right record, from each of these perspectives."""
    return _frames_of(record, [FrameMaker(GAMES[record.game], seat) for seat in seats])


def checked_frames(record: GameRecord, seats: Sequence[int | None]) -> Iterator[list[Frame]]:
    """As `frames_by_position`, with people's choices, but a drawing that fails raises GameError."""
    game = GAMES[record.game]
    return _frames_of(record, [FrameMaker(game, seat, playing=True, strict=True) for seat in seats])


def _frames_of(record: GameRecord, makers: Sequence[FrameMaker]) -> Iterator[list[Frame]]:
    state, faults = GAMES[record.game].replay(record.players, record.chance), record.faults or ()
    yield [maker.frame(state, faults) for maker in makers]
    for action in record.actions:
        state.apply(action)
        yield [maker.frame(state, faults) for maker in makers]
