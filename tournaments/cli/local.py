"""What the commands that run bots on this machine share."""

from __future__ import annotations

import hashlib
import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from tournaments.cli.terminal import printable, refuse

if TYPE_CHECKING:
    from rich.progress import Progress, ProgressColumn

    from arena_game import Game
    from engine.luck.meter import LuckMeter
    from engine.programs import Program
    from engine.referee import Contender, FaultReport
    from engine.sandbox import Launcher, Sandbox
    from engine.sandbox.unsandboxed import Unsandboxed

HOUSE_PREFIX = "house:"
LOG_LINES = 12
LISTED_PLACES = 6
HOST_FAILED = GAME_FAILED = 1
INTERRUPTED = 130
GAMES_OWN = "the game's own"

GameSlug = Annotated[str, typer.Argument(help="The game. `arena games` lists them.")]
Seed = Annotated[str | None, typer.Option(help="Any text. The same seed gives the same deals.")]
MoveMs = Annotated[
    int | None,
    typer.Option(
        min=1, max=3_600_000, help="CPU time for each move, in ms.", show_default=GAMES_OWN
    ),
]
Seats = Annotated[
    int | None, typer.Option(help="The table size.", show_default="the game's smallest")
]
Cores = Annotated[
    int | None,
    typer.Option(min=1, help="Use at most this many.", show_default="all physical cores"),
]
NoSandbox = Annotated[
    bool, typer.Option("--no-sandbox", help="Agree to run the bots with all your own rights.")
]
KeepLuck = Annotated[
    bool, typer.Option("--keep-luck", help="Do not measure luck, and count only the games won.")
]


def find_game(slug: str) -> Game:
    from arena_game import GAMES

    if slug not in GAMES:
        refuse(f"There is no game {slug!r}. Choose from: {', '.join(GAMES)}.")
    return GAMES[slug]


def table_size(game: Game, seats: int | None) -> int:
    """The number of seats that --seats asks for, or exit."""
    if seats is not None and seats not in game.table_sizes:
        refuse(f"--seats: {game.title} is for {game.sizes_in_words} seats, not {seats}.")
    return seats or game.table_sizes[0]


def house_rival(game: Game) -> str:
    """The house bot that an author is told to try first."""
    return f"{HOUSE_PREFIX}{game.anchor}"


@contextmanager
def showing_game_errors() -> Iterator[None]:
    """Exit with the traceback if a game's own code fails. No bot is to blame for that."""
    from arena_game import GameError

    try:
        yield
    except GameError as error:
        advice = "No bot is at fault. The game's author can look for more with `arena check-game`."
        refuse(f"{error}\n{advice}", GAME_FAILED)


def read_bot(game: Game, name: str) -> Contender:
    """Read a BOT as it was typed, with any parameters, or exit."""
    from engine.programs import ProgramError, params_of
    from engine.programs.typed import typed_program
    from engine.referee import Contender

    try:
        path, program = typed_program(game.slug, name)
    except ProgramError as error:
        refuse(str(error))
    if program.has_several_sources:
        typer.echo(printable(f"{path}: starts from {program.entry}"), err=True)
    warn_of_unread(path, program, params_of(program))
    return Contender(printable(name), program)


def warn_of_unread(bot: str, program: Program, parameters: Iterable[str]) -> None:
    from engine.programs.unread_params import warnings_of_unread

    for warning in warnings_of_unread(program, parameters):
        typer.echo(printable(f"Warning: {bot}: {warning}"), err=True)


def match_seed(seed: str) -> bytes:
    return hashlib.sha256(seed.encode(errors="surrogateescape")).digest()


def prepare(contenders: Sequence[Contender], no_sandbox: bool) -> tuple[list[Contender], Launcher]:
    """Build the bots, and return them with their launcher. Raises HostError.

    Every command that runs or builds a bot comes through here, so that none does it unasked.
    """
    from engine.sandbox.unsandboxed import Unsandboxed
    from tournaments.cli.building import built, local_builder

    launcher = _launcher(contenders, no_sandbox)
    builder = local_builder(launcher)
    # Finding out what a language has takes a shell, which an author's machine may lack.
    is_probed = not isinstance(launcher, Unsandboxed)
    return [
        replace(each, program=built(builder, each.name, each.program))
        if is_probed or each.program.definition.build
        else each
        for each in contenders
    ], launcher


def launcher_for_house_bots(no_sandbox: bool) -> Launcher:
    return _launcher([], no_sandbox)


def _launcher(contenders: Sequence[Contender], no_sandbox: bool) -> Sandbox | Unsandboxed:
    from engine.sandbox.unsandboxed import Unsandboxed

    if no_sandbox:
        typer.echo("Warning: there is no sandbox, so these bots can do all that you can.", err=True)
    elif sandbox := _working_sandbox():
        return sandbox
    elif others := [each.name for each in contenders if not each.name.startswith(HOUSE_PREFIX)]:
        require_agreement(others, "There is no sandbox here")
    else:
        typer.echo("There is no sandbox, but house bots need none.", err=True)
    return Unsandboxed()


def _working_sandbox() -> Sandbox | None:
    """The sandbox, if it works here. If it fails on Linux, the cause goes to standard error."""
    if sys.platform == "linux":
        from engine.building.installing import users_sandbox
        from engine.sandbox import HostError, SandboxError

        try:
            return users_sandbox(lambda step: typer.echo(f"{step}…", err=True))
        except SandboxError as error:
            typer.echo(error, err=True)
        except HostError as error:
            refuse(str(error), HOST_FAILED)
    return None


def require_agreement(names: Sequence[str], why: str) -> None:
    """Exit unless a person at the terminal agrees to run these bots with no sandbox."""
    typer.echo(
        f"{why}, so {', '.join(dict.fromkeys(names))} could do all that you "
        "can, such as read, change or delete your files.",
        err=True,
    )
    is_terminal = all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr))
    if not (is_terminal and typer.confirm("Do you trust this code, and want to run it?", err=True)):
        refuse("Nothing was built or run. If you trust the code, add --no-sandbox.", HOST_FAILED)


def progress_bar(*columns: str | ProgressColumn) -> Progress:
    """A progress bar on standard error, shown only at a terminal. By default it counts games."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    columns = columns or (*Progress.get_default_columns(), MofNCompleteColumn())
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)


def luck_meter(game: Game, table_size: int) -> LuckMeter:
    from engine.luck.meter import LuckMeter

    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # more would take the bots' cores
    return LuckMeter(game, table_size)


def warn_of_evaluator(error: object) -> None:
    """Say that luck stays in the scores, if there is an error to explain it."""
    if error:
        warning = f"Warning: luck is not taken out, as the game's evaluator failed. {error}"
        typer.echo(printable(warning), err=True)


def lead_in_words(elo: float, low: float, high: float) -> str:
    return f"{round(elo):+,} Elo (95%: {round(low):+,} to {round(high):+,})"


def count_faults(faults: Iterable[FaultReport], forfeits: int) -> str:
    counts = Counter(fault.kind.value for fault in faults)
    counts["forfeited"] = forfeits
    return ", ".join(f"{count:,} {kind}" for kind, count in counts.items() if count) or "none"


def explain_faults(name: str, faults: Iterable[FaultReport]) -> list[list[str]]:
    """The lines on each fault, with the end of the log. One that repeats another is told once."""
    places: dict[tuple[str, str, str], list[str]] = {}
    for fault in faults:
        place = f"leg {fault.leg + 1} deal {fault.deal + 1}"
        places.setdefault((fault.kind, fault.explanation, fault.log_end), []).append(place)
    paragraphs = []
    for (kind, explanation, log_end), where in places.items():
        more = f" and {len(where) - LISTED_PLACES} more" if where[LISTED_PLACES:] else ""
        title = f"{name}: {kind} in {', '.join(where[:LISTED_PLACES])}{more}"
        paragraphs.append(["", title, f"  {explanation}", *quoted_log(log_end)[-LOG_LINES:]])
    return paragraphs


def quoted_log(log: str) -> list[str]:
    return [f"  | {line}" for line in log.splitlines()]
