"""Which games of a file `arena rerun` plays, and from which seats."""

from collections.abc import Sequence
from pathlib import Path

from arena_game import GAMES
from tournaments.cli.record_files import AnnotatedGame, game_on_line, numbered_lines
from tournaments.cli.rerun_report import Rerun
from tournaments.cli.terminal import refuse


def choose_seats(
    file: Path, bot: str, *, name: str | None, seat: int | None, deal: int | None, leg: int | None
) -> list[Rerun]:
    games = {number: game_on_line(file, number, line) for number, line in numbered_lines(file)}
    if not games:
        refuse(f"{str(file)!r} holds no game records.")
    if name is not None or seat is None:
        name = _whose(list(games.values()), bot, name)
    reruns = [
        Rerun(number, game, place)
        for number, game in games.items()
        if (not deal or game.record.deal == deal - 1) and (not leg or game.record.leg == leg - 1)
        for place in range(game.record.players)
        if seat in (None, place)
        and (name is None or (game.record.bots and game.record.bots[place] == name))
    ]
    if not reruns:
        wanted = {"deal": deal, "leg": leg, "seat": seat, "the bot": name}
        terms = ", ".join(f"{key} {value}" for key, value in wanted.items() if value is not None)
        refuse(f"No game in {str(file)!r} has {terms}. Deals and legs count from 1, seats from 0.")
    return reruns


def _whose(games: Sequence[AnnotatedGame], bot: str, asked: str | None) -> str:
    """The recorded bot that was asked for, or else the only one that can be the author's."""
    names = {name for game in games for name in game.record.bots or ()}
    if not names:
        refuse("These records name no bots. Choose a seat with --seat.")
    wanted = bot if asked is None else asked
    guesses = [names & {wanted}, {name for name in names if _short(name) == _short(wanted)}]
    if asked is None:
        # An arena's download has annotations for the visitor's own bots alone.
        guesses += [_annotated(games), {name for name in names if not name.startswith("house:")}]
    clear = [guess for guess in guesses if len(guess) == 1]
    if not clear:
        problem = "Which bot is yours?" if asked is None else f"Which bot is {asked!r}?"
        refuse(f"{problem} Give --as one of: {', '.join(sorted(names))}.")
    return clear[0].pop()


def _short(name: str) -> str:
    """Of a path, or of OWNER/NAME."""
    return Path(name).stem.casefold()


def _annotated(games: Sequence[AnnotatedGame]) -> set[str]:
    names = set()
    for game in games:
        record = game.record
        if record.bots and game.annotations:
            state = GAMES[record.game].replay(record.players, record.chance)
            for at, action in enumerate(record.actions):
                if at in game.annotations:
                    names.add(record.bots[state.seat])
                state.apply(action)
    return names
