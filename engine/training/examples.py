"""Turns game records into the moves that a program can learn from."""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from arena_game import GAMES, RulesError
from arena_game.encoding import Mask, Observation, encoding
from engine.record_lines import numbered_lines
from engine.records import GameRecord, RecordError, check_record, decode_record
from engine.training.rewards import rewards

NAMES_LISTED = 10


class Example(NamedTuple):
    """One choice, as an environment would have put it to the agent."""

    observation: Observation
    action: int
    action_mask: Mask
    reward: float  # that the seat got at the end of the game


def examples_in(file: Path, game: str, bot: str | None, players: int | None) -> Iterator[Example]:
    """The choices of one bot or of all, in a file's games. Raises RecordError if it has none."""
    if game not in GAMES:
        encoding(game)  # which refuses it in words
    names: set[str] = set()
    has_games = has_seats = False
    for number, line in numbered_lines(file):
        try:
            record = decode_record(line)
            if record.game != game or players not in (None, record.players):
                continue
            has_games = True
            names.update(record.bots or ())
            if seats := _seats_of(bot, record):
                has_seats = True
                check_record(record)
        except RulesError as error:
            raise RecordError(f"Line {number} of {str(file)!r}: {error}") from error
        if seats:
            yield from _examples(record, seats)
    if not has_games:
        size = f" at {players} seats" if players else ""
        raise RecordError(f"{str(file)!r} has no games of {game}{size}.")
    if not has_seats:
        known = ", ".join(sorted(names)[:NAMES_LISTED]) or "none"
        raise RecordError(f"{str(file)!r} has no games by {bot!r}. Among its bots are: {known}.")


def _seats_of(bot: str | None, record: GameRecord) -> Collection[int]:
    if bot is None:
        return range(record.players)
    return [seat for seat, name in enumerate(record.bots or ()) if name == bot]


def _examples(record: GameRecord, seats: Collection[int]) -> Iterator[Example]:
    """Leaves out forced moves, and those that the referee made after a fault."""
    code = encoding(record.game, record.players)
    until = dict.fromkeys(seats, len(record.actions))
    until |= {fault.seat: fault.at for fault in record.faults or () if fault.seat in seats}
    state = code.game.replay(record.players, record.chance)
    choices = []
    for at, action in enumerate(record.actions):
        seat = state.seat
        if at < until.get(seat, 0) and len(state.legal_actions()) > 1:
            mask = code.mask(code.choices(state))
            choices.append((seat, code.observe(state, seat), code.number(state, action), mask))
        state.apply(action)
    final = rewards(code.game, state)
    for seat, observation, number, mask in choices:
        yield Example(observation, number, mask, final[seat])
