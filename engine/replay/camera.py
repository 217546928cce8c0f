"""Makes frames, from a game in progress or from its record."""

from collections.abc import Iterator, Sequence

from arena_game import GAMES, Game, State
from engine.records import FaultMark, GameRecord
from engine.replay.frames import Choice, Flight, Frame, Replay
from engine.replay.outcomes import result_of, tell_fault
from engine.replay.scene import scene_of


class Camera:
    """Follows one game, as one seat knows it or, with no seat, seeing everything.

    A seat's camera reads only what a bot in that seat is told, and whose move it is.
    One that joins after `since` actions cannot tell the last of them in its first frame.
    """

    def __init__(self, game: Game, seat: int | None = None, since: int = 0) -> None:
        self._since = since
        self._scene = scene_of(game)()
        self._seat = seat
        self._last: Frame | None = None

    def frame(self, state: State, faults: Sequence[FaultMark] = ()) -> Frame:
        """Call this before the first action and after each one, with the faults known by then."""
        scene, seat, last = self._scene, self._seat, self._last
        index = last.index + 1 if last else self._since
        if len(state.actions) != index:
            raise ValueError(f"The next frame is after {index} actions, not {len(state.actions)}.")
        board = scene.whole_board(state) if seat is None else scene.board(state.view(seat))

        mover, action, text = None, None, scene.opening
        flights: list[Flight] = []
        if last and (mover := last.to_move) is not None:
            (event,) = state.events(mover if seat is None else seat, last.index)
            words, flights = scene.tell(last.board, event, board)
            action, text = str(event["action"]), f"Seat {mover} {words}."

        to_move = None if state.over else state.seat
        legal = state.legal_actions() if seat in (None, to_move) else ()
        choices: list[Choice] = []
        if seat is not None and legal:
            choices = [choice for each in legal for choice in scene.choices(seat, each)]

        notice = ""
        if faults:
            faults = [fault for fault in faults if state.over or _shows_from(fault) <= index]
            told = last.faults if last else ()
            notice = " ".join(tell_fault(fault) for fault in faults if fault not in told)

        self._last = Frame(
            index=index,
            board=board,
            mover=mover,
            action=action,
            text=text,
            flights=flights,
            to_move=to_move,
            legal=legal,
            choices=choices,
            prompt=scene.prompt(legal) if choices else "",
            faults=tuple(faults),
            notice=notice,
            result=result_of(state.ranks(), state.scores(), faults) if state.over else None,
        )
        return self._last


def _shows_from(fault: FaultMark) -> int:
    """A fault shows with the referee's first action, and what may be a forfeit from the start."""
    return 0 if fault.at == 0 and fault.forfeit is not False else fault.at + 1


def replay_of(record: GameRecord, seat: int | None = None) -> Replay:
    """A right record's frames. Raises ValueError if the game has no such seat."""
    if seat is not None and seat not in range(record.players):
        raise ValueError(f"The game has no seat {seat}.")
    frames = [frame for (frame,) in film(record, [seat])]
    has_secrets = GAMES[record.game].has_secrets
    return Replay(record.game, record.players, record.bots, seat, has_secrets, frames)


def film(record: GameRecord, seats: Sequence[int | None]) -> Iterator[list[Frame]]:
    """Each position of a right record, from each of these perspectives."""
    game, faults = GAMES[record.game], record.faults or ()
    state = game.replay(record.players, record.chance)
    cameras = [Camera(game, seat) for seat in seats]
    yield [camera.frame(state, faults) for camera in cameras]
    for action in record.actions:
        state.apply(action)
        yield [camera.frame(state, faults) for camera in cameras]
