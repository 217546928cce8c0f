"""Which games of a file a command looks at, and from which seats."""

from collections.abc import Set
from pathlib import Path
from typing import IO, NamedTuple

from arena_game import GAMES
from engine.programs.params import items_of, split_bot
from tournaments.cli.record_files import (
    AnnotatedGame,
    SpooledGame,
    game_on_line,
    numbered_lines,
    span_of,
)
from tournaments.cli.terminal import refuse


class RecordedSeat(NamedTuple):
    line: int
    game: SpooledGame
    seat: int


def choose_seats(
    file: Path,
    spool: IO[bytes],
    bot: str = "",
    *,
    name: str | None,
    seat: int | None = None,
    deal: int | None = None,
    leg: int | None = None,
    lines: str | None = None,
) -> list[RecordedSeat]:
    """Choose games and seats. `bot` is the path of any new code, which hints at the recorded bot.

    They wait in `spool`, a temporary file, to save memory.
    """
    games: dict[int, SpooledGame] = {}
    names: set[str] = set()
    annotated: set[str] = set()
    is_empty = True
    for number, line in numbered_lines(file, span_of(lines)):
        game, is_empty = game_on_line(file, number, line), False
        record = game.record
        names.update(record.bots or ())
        annotated |= _annotated(game)
        if (not deal or record.deal == deal - 1) and (not leg or record.leg == leg - 1):
            games[number] = SpooledGame.of(game, spool)
    if is_empty:
        refuse(f"{str(file)!r} holds no game records{f' on lines {lines}' if lines else ''}.")
    if name is not None or seat is None:
        name = whose(names, annotated, bot, name)
    seats = [
        RecordedSeat(number, game, place)
        for number, game in games.items()
        for place in range(game.record.players)
        if seat in (None, place)
        and (name is None or (game.record.bots and game.record.bots[place] == name))
    ]
    if not seats:
        wanted = {"deal": deal, "leg": leg, "seat": seat, "the bot": name}
        terms = ", ".join(f"{key} {value}" for key, value in wanted.items() if value is not None)
        refuse(f"No game in {str(file)!r} has {terms}. Deals and legs count from 1, seats from 0.")
    return seats


def in_first_deals(seats: list[RecordedSeat], count: int) -> list[RecordedSeat]:
    """So many of the seats, from the earliest deals, and still in the file's order.

    A file has one leg after another, so its first lines would show a bot in one seat alone.
    """
    by_deal = sorted(seats, key=lambda each: each.game.record.deal or 0)
    return sorted(by_deal[:count], key=lambda each: each.line)


def whose(names: Set[str], annotated: Set[str], bot: str, asked: str | None) -> str:
    """The recorded bot that was asked for, or else the only one that can be the author's."""
    if not names:
        refuse("These records name no bots. Choose a seat with --seat.")
    wanted = bot if asked is None else asked
    guesses = [names & {wanted}, {name for name in names if _short(name) == _short(wanted)}]
    if asked is not None and (params := _params(asked)):  # no other variant will do
        guesses[1] = {name for name in guesses[1] if _params(name) == params}
    if asked is None:
        # An arena's download has annotations for the visitor's own bots alone.
        guesses += [annotated, {name for name in names if not name.startswith("house:")}]
    clear = [guess for guess in guesses if len(guess) == 1]
    if not clear:
        problem = "Which bot is yours?" if asked is None else f"Which bot is {asked!r}?"
        refuse(f"{problem} Give --as one of: {', '.join(sorted(names))}.")
    return min(clear[0])


def _short(name: str) -> str:
    """The last part of a path, or of OWNER/NAME, without parameters."""
    return Path(split_bot(name)[0]).stem.casefold()


def _params(name: str) -> set[str]:
    text = split_bot(name)[1]
    return set(items_of(text)) if text else set()


def _annotated(game: AnnotatedGame) -> set[str]:
    """The names of the bots whose moves have annotations."""
    names = set()
    record = game.record
    if record.bots and game.annotations:
        state = GAMES[record.game].replay(record.players, record.chance)
        for at, action in enumerate(record.actions):
            if at in game.annotations:
                names.add(record.bots[state.seat])
            state.apply(action)
    return names
